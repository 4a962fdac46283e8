"""Settings as people paste them either work, or get a line that names the cause."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.errors import SetupError
from bot.settings import load_settings

PASSWORD = "made-up-password"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def load(monkeypatch):
    def load(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return load_settings(warn=pytest.fail)

    return load


@pytest.mark.parametrize(
    "pasted",
    ['"a.b-c"', "'a.b-c'", "“a.b-c”", " a.b-c\r", "Bot a.b-c", '"bot  a.b-c"', 'Bot "a.b-c"'],
)
def test_a_token_is_found_in_its_wrapping(load, pasted):
    assert load(DISCORD_TOKEN=pasted).require_token() == "a.b-c"


@pytest.mark.parametrize("pasted", ['"a.b-c', "a.b-c # mine", "<a.b-c>", "a.b\u200b-c"])
def test_a_token_with_more_in_it_is_refused_unquoted(load, pasted):
    with pytest.raises(SetupError, match="stray characters") as refusal:
        load(DISCORD_TOKEN=pasted).require_token()
    assert "a.b" not in str(refusal.value)


def test_a_file_with_a_setting_that_was_removed_still_loads():
    Path(".env").write_text("BIRDTABLE_PLAIN_DMS=true\nBIRDTABLE_WORKERS=2\n")
    warnings = []
    assert load_settings(warnings.append).workers == 2
    assert [line.partition(",")[0] for line in warnings] == ["BIRDTABLE_PLAIN_DMS is ignored"]


def test_every_kind_of_setting_may_be_quoted(load, tmp_path):
    settings = load(
        BIRDTABLE_DATABASE='"~/my games.db"',
        BIRDTABLE_ASTROBIRDZ_DECK="'~/deck.toml'",
        BIRDTABLE_WORKERS='"2" ',
        BIRDTABLE_LOG_LEVEL='"warning"',
        BIRDTABLE_HTTP_PORT='""',
    )
    assert settings.database == str(tmp_path / "my games.db")
    assert settings.astrobirdz_deck == tmp_path / "deck.toml"
    assert (settings.workers, settings.log_level) == (2, "WARNING")
    assert settings.http_port is None


@pytest.mark.parametrize("name", ['"games.db"', "games #2.db"])
def test_a_database_that_already_has_an_odd_name_is_still_used(load, name):
    Path(name).touch()
    assert load(BIRDTABLE_DATABASE=name).database == name


@pytest.mark.parametrize(
    "address",
    [
        f"mysql://bird:{PASSWORD}@127.0.0.1/bird",
        f"jdbc:postgresql://127.0.0.1/bird?password={PASSWORD}",
        f"psql 'postgresql://bird:{PASSWORD}@127.0.0.1/bird'",
        f'"postgresql://bird:{PASSWORD}@127.0.0.1/bird',
        f"postgresql:/bird:{PASSWORD}@127.0.0.1/bird",
        f"bird:{PASSWORD}@127.0.0.1",
        f"host=127.0.0.1 user=bird password={PASSWORD}",
        "sqlite:///games.db",
        ":memory:",
        "games.db # the live one",
        "'games.db",
        "C:\new\birdtable.db",
    ],
)
@pytest.mark.parametrize("command", ["run", "doctor", "backup", "mark-restored", "copy-database a"])
def test_what_is_neither_path_nor_url_is_refused_by_every_command(command, address, tmp_path):
    result = CliRunner().invoke(app, command, env={"BIRDTABLE_DATABASE": address})
    (line,) = result.output.splitlines()
    assert result.exit_code == 1
    assert line.startswith("Correct BIRDTABLE_DATABASE: ")
    assert PASSWORD not in line
    assert not list(tmp_path.iterdir())


def test_a_url_in_place_of_the_file_to_copy_is_not_printed():
    url = f"postgresql://bird:{PASSWORD}@127.0.0.1/bird"
    result = CliRunner().invoke(app, ["copy-database", url])
    assert result.output == "Name the SQLite file here, and put the URL in BIRDTABLE_DATABASE.\n"


@pytest.mark.parametrize(
    "line",
    [
        "BIRDTABLE_DATABASE: games.db",
        'BIRDTABLE_DATABASE="games.db',
        "set BIRDTABLE_DATABASE=games.db",
        "$env:BIRDTABLE_DATABASE='games.db'",
        "\u200bBIRDTABLE_DATABASE=games.db",
    ],
)
def test_a_line_that_would_be_skipped_is_refused_by_its_number(load, line):
    Path(".env").write_text(f"# Mine\nDISCORD_TOKEN=a\n\n{line}\n", encoding="utf-8")
    with pytest.raises(SetupError, match="Correct line 4 of"):
        load()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_file_saved_by_powershell_is_refused(load, encoding):
    Path(".env").write_text("BIRDTABLE_DATABASE=games.db\n", encoding=encoding)
    with pytest.raises(SetupError, match="as UTF-8"):
        load()


def test_a_misnamed_setting_is_pointed_out():
    Path(".env").write_text("BIRDTABLE_DB=a.db\nDATABASE=b.db\nPOSTGRES_PASSWORD=c\n")
    warnings = []
    load_settings(warnings.append)
    assert [warning.split()[0] for warning in warnings] == ["BIRDTABLE_DB", "DATABASE"]


def test_links_are_fit_for_markdown(load):
    settings = load(BIRDTABLE_PRIVACY_URL="https://example.org/my page_(bot)")
    assert settings.privacy_url == "https://example.org/my%20page_%28bot%29"
    assert settings.report_url is None


@pytest.mark.parametrize(
    "link",
    [
        "example.org",
        "ftp://example.org",
        "https://a:b@example.org",
        "https://example.org/" + "a" * 500,
    ],
    ids=["no scheme", "ftp", "password", "long"],
)
def test_an_unfit_link_is_refused(load, link):
    with pytest.raises(SetupError, match="Correct BIRDTABLE_REPORT_URL"):
        load(BIRDTABLE_REPORT_URL=link)


SHARED = {"DATABASE": "postgresql://localhost/birdtable"}


@pytest.mark.parametrize(
    ("given", "shards"),
    [
        ({}, None),
        ({"SHARDS": "0-1", "SHARD_COUNT": "2"}, [0, 1]),
        ({"SHARDS": "1", "SHARD_COUNT": "2", **SHARED}, [1]),
        ({"SHARDS": "None", "INTERACTIONS_PORT": "8080", **SHARED}, []),
    ],
)
def test_a_process_has_the_shards_that_it_is_given(load, given, shards):
    assert load(**{f"BIRDTABLE_{name}": value for name, value in given.items()}).shard_ids == shards


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"SHARDS": "none", **SHARED}, "needs BIRDTABLE_INTERACTIONS_PORT"),
        ({"SHARDS": "none", "INTERACTIONS_PORT": "8080"}, "needs a PostgreSQL database"),
        ({"SHARDS": "0", "SHARD_COUNT": "2"}, "needs a PostgreSQL database"),
        ({"SHARDS": "2", "SHARD_COUNT": "2", **SHARED}, "below BIRDTABLE_SHARD_COUNT"),
        ({"SHARDS": "1-0", "SHARD_COUNT": "2", **SHARED}, "must be a range"),
    ],
)
def test_shards_that_could_not_work_are_refused(load, given, cause):
    with pytest.raises(SetupError, match=cause):
        load(**{f"BIRDTABLE_{name}": value for name, value in given.items()})
