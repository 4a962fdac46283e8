FROM python:3.12-slim AS build
WORKDIR /src
COPY pyproject.toml requirements.txt README.md LICENSE ./
COPY bot bot/
COPY cogs cogs/
COPY data data/
COPY games games/
RUN python3 -m venv /opt/birdtable
RUN /opt/birdtable/bin/pip wheel --quiet --no-deps --wheel-dir dist .
RUN /opt/birdtable/bin/pip install --quiet --constraint requirements.txt "$(echo dist/*.whl)[postgres]"

FROM python:3.12-slim
RUN useradd --system --uid 10001 --home-dir /data birdtable && install -d -o birdtable -m 700 /data
COPY --from=build /opt/birdtable /opt/birdtable
ENV PATH=/opt/birdtable/bin:$PATH \
    BIRDTABLE_DATABASE=/data/birdtable.db \
    BIRDTABLE_HTTP_PORT=8080 \
    NUMBA_CACHE_DIR=/data/compiled
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"BIRDTABLE_HTTP_PORT\"]}/healthz', timeout=15)"]
ENTRYPOINT ["birdtable"]
CMD ["run"]
