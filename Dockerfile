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
RUN NUMBA_CACHE_DIR=/opt/birdtable-compiled /opt/birdtable/bin/birdtable compile

FROM python:3.12-slim
RUN useradd --system --uid 10001 --home-dir /data birdtable && install -d -o birdtable -m 700 /data
COPY --from=build /opt/birdtable /opt/birdtable
# On another model of CPU, the bot compiles again into this folder.
COPY --from=build --chown=10001 /opt/birdtable-compiled /opt/birdtable-compiled
ENV PATH=/opt/birdtable/bin:$PATH \
    BIRDTABLE_VOLUME=/data \
    BIRDTABLE_HTTP_PORT=8080 \
    NUMBA_CACHE_DIR=/opt/birdtable-compiled
USER 10001
# The database is /data/birdtable.db unless a setting says otherwise. Mount a volume there.
WORKDIR /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"BIRDTABLE_HTTP_PORT\"]}/healthz', timeout=15)"]
ENTRYPOINT ["birdtable"]
CMD ["run"]
