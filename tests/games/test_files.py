"""Records through `birdtable replay`, and deck files."""

import json
import subprocess
import sys
from importlib.resources import files
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from bot.cli import app
from games.astrobirdz.deck import HOUSE_DECK, load_deck
from games.errors import DeckError, NewerRecordError, RecordError
from games.records import read_record
from tests.harness.positions import astrobirdz_record, cubirds_record

HOUSE = (files("data") / "house_deck.toml").read_text("utf-8")
NEEDS_SHUFFLE = {"rest": 1, "discard": "2 toucan", "moves": ["lay robin 2 left", "draw"]}


@pytest.fixture
def replay(tmp_path):
    def run(record, *flags):
        path = tmp_path / "game.json"
        path.write_bytes(record if isinstance(record, bytes) else json.dumps(record).encode())
        return CliRunner().invoke(app, ["replay", str(path), *flags])

    return run


def changed(record, **start):
    return {**record, "start": {**record["start"], **start}}


def test_a_game_is_told_in_words(replay):
    lines = replay(
        cubirds_record(moves=["LAY Robins 1 left", "lay duck 2 left"])
    ).stdout.splitlines()
    assert lines[1:] == [
        "Seat 0 laid 2 robins on the left of row 1 and took 1 owl and 1 duck. "
        "Row 1 was refilled with 1 reed warbler and 16 robins.",
        "So far this turn: lay duck 2 left.",
        "Seat 1 is to move.",
    ]


def test_the_records_names_are_used_as_plain_bounded_text(replay):
    record = cubirds_record(moves=["lay robin 1 left"])
    told = replay({**record, "players": ["Zoë\n\x1b[2J{name}", "b" * 500]}).stdout.splitlines()
    assert told[1].startswith("Zoë [2J{name} laid")
    assert told[2] == "b" * 40 + " is to move."


@pytest.mark.parametrize(
    "notes",
    [
        {"players": ["Ann"]},
        {"players": [1, 2]},
        {"players": "AB"},
        {"players": [" ", "\u200b"]},
        {"result": "won"},
        {"result": {"winners": [2], "ending": "played"}},
        {"result": {"winners": [-1], "ending": "played"}},
        {"result": {"winners": [], "ending": "forfeit"}},
    ],
)
def test_notes_that_do_not_fit_are_ignored(replay, notes):
    assert replay({**cubirds_record(), **notes}).stdout == replay(cubirds_record()).stdout


@pytest.mark.parametrize(
    ("ending", "told"),
    [("forfeit", "won by forfeit."), ("played", "won."), ("time_limit", "won at the time limit.")],
)
def test_the_result_at_the_table_is_told(replay, ending, told):
    notes = {"players": ["Ann", "Bob"], "result": {"winners": [1], "ending": ending}}
    lines = replay({**cubirds_record(), **notes}).stdout.splitlines()
    assert lines[1:] == [f"Result at the table: Bob {told}"]


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"format": 2, "moves": {}}, NewerRecordError),
        ({"game": "chess"}, NewerRecordError),
        ({"format": 0}, RecordError),
        ({"format": "2"}, RecordError),
        ({"moves": ["dance"]}, RecordError),
    ],
)
def test_a_newer_record_is_told_from_a_damaged_one(change, kind):
    with pytest.raises(RecordError) as raised:
        read_record(json.dumps({**cubirds_record(), **change}))
    assert raised.type is kind


def test_a_record_is_read_against_the_games_given():
    with pytest.raises(NewerRecordError):
        read_record(json.dumps(cubirds_record()), {})


def test_unknown_keys_unused_chance_and_windows_files_are_fine(replay):
    record = cubirds_record(shuffles=["dodo"], moves=["lay robin 1 left"])
    odd = json.dumps({**changed(record, note=1), "date": "today"}, indent=1).replace("\n", "\r\n")
    assert json.loads(replay(odd.encode("utf-8-sig"), "--json").stdout)["to_act"] == 1


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (b"", "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
        (b"[]", "should be an object"),
        (b"\xff\xfe{}", "not UTF-8"),
        (b" " * 1_000_001, "over 1 MB"),
        ({**cubirds_record(), "format": 2}, "format: this version of Birdtable reads format 1"),
        ({**cubirds_record(), "game": "chess"}, "game: must be cubirds or astrobirdz"),
        ({**cubirds_record(), "moves": [3]}, "moves.0"),
        ({**cubirds_record(), "options": {"refill_side": "up"}}, "options.refill_side"),
        (changed(cubirds_record(), turn=2), "turn must be a seat from 0 to 1"),
        (changed(cubirds_record(), discard={"owl": 1}), "there are 11 owl cards"),
        (changed(cubirds_record(), discard={"owl": -1}), "start.discard.owl"),
        (
            changed(cubirds_record(), draw_pile=["dodo"]),
            "start.draw_pile.0: 'dodo' is not a species",
        ),
        (cubirds_record(rows=["owl duck owl"]), "start.rows: row 1 splits a species"),
        (cubirds_record(hands=("", "owl")), "no hand is empty"),
        (cubirds_record(collections=("3 owl 3 duck", "robin")), "already won"),
        (cubirds_record(moves=["lay robin 1 left", "draw"]), "move 2 ('draw'): A turn begins"),
        (cubirds_record(moves=["lay robin 5\nleft"]), "move 1"),
        (cubirds_record(**NEEDS_SHUFFLE), "move 2 ('draw'): shuffle 1 is missing"),
        (cubirds_record(**NEEDS_SHUFFLE, shuffles=["2 owl"]), "shuffle 1 is impossible"),
        (
            astrobirdz_record(moves=["exchange blue 1"]),
            "move 1 ('exchange blue 1'): drawn is missing",
        ),
        (astrobirdz_record(moves=["exchange blue 1"], drawn=["blue 1"]), "drawn is impossible"),
        (astrobirdz_record(turned="blue 1"), "start: 2 × blue 1, but the deck has 1"),
        (astrobirdz_record(rule={"kind": "luck"}), "start.rule"),
        (astrobirdz_record(options={"hands": 2}), "later_hands"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_gets_one_line_that_names_the_cause(replay, record, cause):
    result = replay(record)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_a_missing_file_is_named():
    result = CliRunner().invoke(app, ["replay", "nowhere.json"])
    assert (result.exit_code, result.stderr) == (1, "nowhere.json: No such file or directory\n")


def test_each_line_of_standard_input_is_answered_as_it_arrives():
    command = [sys.executable, "-c", "from bot.cli import app; app()", "replay", "--json", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        for moves, to_act in (([], 0), (["go-first", "play blue 1"], 1)):
            print(json.dumps(astrobirdz_record(moves=moves)), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["to_act"] == to_act
        _, errors = process.communicate("{\n")
    assert (process.returncode, errors[:20]) == (1, "line 3: Invalid JSON")


def test_a_deck_saved_on_windows_loads_the_same(tmp_path):
    path = tmp_path / "deck.toml"
    path.write_bytes(HOUSE.replace("\n", "\r\n").replace('"pink', '"Pink').encode("utf-8-sig"))
    assert load_deck(path) == HOUSE_DECK


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HOUSE.replace("points = 3", 'points = "x"', 1), "cards.0.rule.number.points"),
        (HOUSE.replace('"blue 2"', '"blue"'), "cards.1.card: A card is a colour"),
        (HOUSE.replace('colour = "green"', 'colour = "gren"'), "cards.1.rule.colour"),
        (HOUSE.replace("[\n", "[[\n"), "Unclosed array"),
        ("cards = []", "at least 11"),
        ("cards = " + "[" * 5000, "nested too deeply"),
        ("#" * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:30] if len(value) < 40 else "",
)
def test_a_bad_deck_is_named_by_field(tmp_path, content, cause):
    path = tmp_path / "deck.toml"
    path.write_text(content)
    with pytest.raises(DeckError, match=cause):
        load_deck(path)


LONG_KEY = ".".join("a" * 17)


@pytest.mark.parametrize(
    "line",
    [
        f"{LONG_KEY} = 1",
        f"[{LONG_KEY}]",
        f"[[{LONG_KEY}]]",
        f"notes = [{{ b = 1.5, {LONG_KEY} = 1 }}]",
        LONG_KEY.replace(".", " \t. ") + " = 1",
        LONG_KEY.replace("a", '"=#,\\""') + " = 1",
        LONG_KEY.replace("a", "'=\\'") + " = 1",
        f'notes = {{ b = """"#"""", {LONG_KEY} = "" }}',
        f"notes = {{ b = ''''#'''', {LONG_KEY} = '' }}",
        "a." * 400_000,
    ],
    ids=lambda line: line[:24],
)
def test_a_long_dotted_key_is_refused_before_it_is_parsed(tmp_path, line):
    path = tmp_path / "deck.toml"
    path.write_text(f'about = """\n\'\n"""  # It\'s """ here.\n{line}\n{HOUSE}')
    with (
        patch("tomllib.loads", side_effect=AssertionError),
        pytest.raises(DeckError, match="line 4: a key has at most 16 dotted parts"),
    ):
        load_deck(path)


def test_very_many_keys_are_refused_before_they_are_parsed(tmp_path):
    path = tmp_path / "deck.toml"
    path.write_text(HOUSE + "".join(f"key{n}.a.b.c.d.e.f.g = 1\n" for n in range(30_000)))
    with (
        patch("tomllib.loads", side_effect=AssertionError),
        pytest.raises(DeckError, match="over 100,000 characters besides comments"),
    ):
        load_deck(path)


def test_the_largest_deck_loads_with_long_comments_and_notes(tmp_path):
    prose = "Wait... " * 40
    card = f"""
        [[cards]]  # {prose}
        card = "aquamarine 99"
        rule.kind = "number"
        rule.numbers = {list(range(80, 100))}
        rule.points = 99
        weights = {[0.5] * 20}
        notes = ["\\"{prose}", '{prose}', '''\n'{prose}''', \"""\n"{prose}\"""]
        {LONG_KEY.removeprefix("a.")} = 1.5
    """
    path = tmp_path / "deck.toml"
    path.write_text(card * 200)
    assert len(load_deck(path)) == 200
