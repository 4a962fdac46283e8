"""PostgreSQL's URL as hosts hand it out and people paste it, on a server with TLS and SCRAM."""

import shutil
import socket
import traceback
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from bot.errors import SetupError
from bot.startup.doctor import examine
from bot.storage.opening import connect
from tests.harness.servers import guarded_postgres

psycopg = pytest.importorskip("psycopg")

PASSWORD = "made/up#pass?word: 100%+é"
LOGIN = f"bird:{PASSWORD}"
USUAL = "postgresql://{login}@127.0.0.1:{port}/postgres"
ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def filled():
    with guarded_postgres("bird", PASSWORD) as (port, folder), socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield lambda url: url.format(
            login=LOGIN,
            escaped=quote(PASSWORD, safe=""),
            port=port,
            closed=closed.getsockname()[1],
            folder=folder,
            escaped_folder=quote(str(folder), safe=""),
        )


@pytest.mark.parametrize(
    "url",
    [
        "Postgres://{login}@127.0.0.1:{port}/postgres",
        "postgresql+asyncpg://{login}@127.0.0.1:{port}/postgres",
        "POSTGRESQL+psycopg2://bird:{escaped}@127.0.0.1:{port}/post%67res",
        "postgresql://127.0.0.1:{port}?user=bird&password={escaped}&database=postgres",
        "postgresql://{login}@127.0.0.1:{closed},127.0.0.1:{port}/postgres",
        "postgresql://{login}@/postgres?host=127.0.0.1&port={port}",
        "postgresql://{login}@/postgres?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
        "postgresql://{login}@/postgres?host={folder}&port={port}",
        "postgresql://{login}@/postgres?host={folder}/.s.PGSQL.{port}",
        "postgresql://{login}@{escaped_folder}:{port}/postgres",
        "postgresql://{login}@/postgres?host=/nowhere:{closed}&host={folder}:{port}",
        "postgresql://127.0.0.1:{port}/postgres?application_name=a@b&user=bird&password={escaped}",
        USUAL + "?ssl=true&ssl_min_protocol_version=TLSv1_2",
        USUAL + "?dbname=other&user=other",
        USUAL + "?prepared_statement_cache_size=0&target_session_attrs=read-write&sslmode=",
        USUAL + "?ssl=verify_full&sslrootcert={folder}/data/server.crt",
        USUAL + "?sslmode=require&channel_binding=require&connect_timeout=10",
    ],
)
async def test_urls_that_work(filled, url):
    assert "empty" in await examine(filled(url))


@pytest.mark.parametrize(
    ("options", "query", "expected"),
    [
        ("ssl=disable", ENCRYPTED, False),
        ("ssl=true", ENCRYPTED, True),
        ("application_name=a+b@c", "SHOW application_name", "a b@c"),
        ("search_path=birds,%20public", "SHOW search_path", "birds, public"),
        ("options=-c+lock_timeout%3D3s&timezone=Asia/Tokyo", "SHOW lock_timeout", "3s"),
        ("options=-c+extra_float_digits%3D0", "SELECT 0.1::float8 + 0.2::float8", 0.1 + 0.2),
        ("client_encoding=sql_ascii", "SELECT 'é'", "é"),
    ],
)
async def test_what_options_do(filled, options, query, expected):
    async with connect(filled(f"{USUAL}?{options}")) as database:
        assert await database.scalar(sa.text(query)) == expected


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (USUAL + "?sslmode=disable&channel_binding=require", "channel binding required"),
        (USUAL + "?sslmode=sometimes", "sslmode"),
        (USUAL + "?connect_timeout=soon", "connect_timeout"),
        (USUAL + "?port=many", "number for the port"),
        (USUAL + "?pasword=hush", 'Remove .*"pasword"'),
        (USUAL + "_missing", "does not exist"),
        ("postgresql://bird:hush@127.0.0.1:{port}/postgres", "password authentication failed"),
        ("postgresql://bird:hush@127.0.0.1:{closed}/postgres", "refused"),
        ("postgresql://bird:hush@127.0.0.1:{port},127.0.0.1:{closed}/postgres", "authentication"),
        # In each of these, the server would quote a name that is really part of the password.
        ("postgresql://{login}@127.0.0.1:{port}/hush=@127.0.0.1/postgres", "%40"),
        ("postgresql://bird%3Ahush@127.0.0.1:{port}/postgres?password=wrong", "%40"),
        ("postgresql:///bird:hush@a?host={folder}&port={port}&user=bird&password={escaped}", "%40"),
    ],
)
async def test_urls_that_get_one_line_without_the_password(filled, caplog, url, cause):
    with pytest.raises(SetupError, match=cause) as refusal:
        await examine(filled(url))
    assert "\n" not in str(refusal.value)
    shown = "".join(traceback.format_exception(refusal.value)) + caplog.text
    assert "hush" not in shown
    assert "pass?word" not in shown


@pytest.mark.parametrize(
    ("rest", "advice"),
    [
        ("bird:hush%00@127.0.0.1/bird", "Write the database URL as"),
        ("bird:hush@[127.0.0.1/bird", "Write the database URL as"),
        ("bird:hush", "Write the database URL as"),
        ("bird:a@hush@127.0.0.1/bird", "%40"),
        ("bird:a@b/hush@127.0.0.1/bird", "%40"),
    ],
)
async def test_a_malformed_url_is_refused_before_any_connection(rest, advice):
    with pytest.raises(SetupError, match=advice) as refusal:
        async with connect(f"postgresql://{rest}"):
            pass
    assert "hush" not in "".join(traceback.format_exception(refusal.value))


async def test_a_server_that_never_answers_within_connect_timeout(monkeypatch):
    monkeypatch.setattr("bot.storage.postgres.REPLY_SECONDS", None)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://bird@127.0.0.1:{silent.getsockname()[1]}/bird?connect_timeout=2"
        with pytest.raises(SetupError, match="does not answer"):
            await examine(url)


def test_with_no_host_the_usual_places_are_tried_unless_pghost_names_one(monkeypatch):
    from bot.storage.postgres_url import read_url

    def host():
        return psycopg.conninfo.conninfo_to_dict(read_url("postgresql:///a").conninfo).get("host")

    monkeypatch.delenv("PGHOST", raising=False)
    assert host().endswith("/tmp,localhost")
    monkeypatch.setenv("PGHOST", "127.0.0.1")
    assert host() is None


async def test_a_client_key_that_others_may_read_still_works(filled, tmp_path):
    shutil.copy(filled("{folder}/data/server.key"), key := tmp_path / "client.key")
    key.chmod(0o644)
    options = f"?ssl=true&sslcert={{folder}}/data/server.crt&sslkey={key}"
    assert "empty" in await examine(filled(USUAL + options))


@pytest.mark.parametrize("typo", ["?sslmode=require?", "?sslmode=require;", "&"])
async def test_a_password_after_a_mistyped_separator_is_not_quoted(filled, typo):
    with pytest.raises(SetupError) as refusal:
        await examine(filled(f"{USUAL}{typo}password=hush"))
    assert "hush" not in str(refusal.value)
