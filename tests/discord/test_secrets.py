"""What the channel must never learn, and what names must never do."""

import re

import pytest

from cogs.messages.text import escape
from tests.harness.club import Club, Person, controls, labels, text
from tests.harness.positions import astrobirdz, cubirds

NASTY = (
    "`a`||b||**c**__d__~~e~~ > # -x `",
    "[a](https://e.co) discord.gg/abc",
    "@everyone @here <@1> <@&2> <#3>",
    "\u202eevil\u200f\u2067 שלום <t:1:R>\n# big \\",
    "*" * 32,
)


async def public_traffic(path, match, turns):
    """Everything that reached the channel, turn by turn, with its pictures."""
    async with Club(path).open() as club:
        await club.bob.slash("preferences", hands="channel")
        await club.start(match)
        seen = []
        for moves in turns:
            sent = len(club.env.http_requests)
            for move in moves:
                await club.move_by_command(await club.table(), move)
            table_token = club.env.backend.interactions[max(_presses(club))].token
            public = [
                (request.method, request.json)
                for request in club.env.http_requests[sent:]
                if str(club.channel.id) in request.path or table_token in request.path
            ]
            pictures = club.pictures(club.board())
            seen.append((sorted(map(repr, public)), pictures))
        return seen


def _presses(club):
    return [key for key, record in club.env.backend.interactions.items() if record.type == 3]


async def test_games_that_differ_in_hidden_cards_send_identical_public_requests(tmp_path):
    second = ["lay duck 2 left", "draw"]
    could_flock = await public_traffic(
        tmp_path / "a.db",
        cubirds(("robin 2 owl", "duck 2 flamingo"), top="toucan 2 robin"),
        [["lay robin 1 left", "no-flock"], [*second, "no-flock"]],
    )
    could_not = await public_traffic(
        tmp_path / "b.db",
        cubirds(("robin 2 warbler", "duck 2 parrot"), top="toucan 2 magpie"),
        [["lay robin 1 left"], second],
    )
    assert could_flock == could_not
    assert [len(requests) for requests, _ in could_not] == [2, 2], "the table, and Bob's ping"


async def test_hidden_astrobirdz_cards_change_no_public_request(tmp_path):
    other = ("blue 1, blue 2, blue 3, blue 5, blue 6", "blue 4, green 1, green 2, pink 1, pink 3")
    turns = [["go-first"], ["play blue 1"], ["play blue 4"]]
    first = await public_traffic(tmp_path / "a.db", astrobirdz(), turns)
    assert first == await public_traffic(tmp_path / "b.db", astrobirdz(other), turns)
    assert all(requests for requests, _ in first)


@pytest.mark.parametrize("game", ["cubirds", "astrobirdz"])
async def test_no_card_reaches_a_log_and_ids_hold_only_numbers(club, caplog, game):
    caplog.set_level("INFO")
    await club.start(game)
    await club.play(8)
    assert "opened" in caplog.text
    assert not re.search("owl|robin|duck|pink|blue", caplog.text)
    for person in (club.ann, club.bob):
        for message in person.dms:
            assert all(re.fullmatch(r"bt:[a-z]+[:\d]+", c["custom_id"]) for c in controls(message))


@pytest.mark.parametrize("name", NASTY)
def test_a_name_is_never_markup_a_link_or_a_mention(name):
    escaped = escape(name)
    unescaped = re.sub(r"\\.", "", escaped)
    assert not set(unescaped) & set("`|*_~<>[]()#@:/\\\n\u202e\u200f\u2067")
    assert not re.search("@[a-z0-9&]", escaped)
    assert escaped.count("\u2068") == escaped.count("\u2069") == ("שלום" in name)


async def test_the_worst_names_hands_and_rows_fit_and_ping_nobody(club):
    club.people = [Person(club, name) for name in NASTY]
    every = "flamingo owl toucan duck parrot magpie warbler robin"
    rows = ("flamingo owl toucan duck parrot magpie 10 warbler 10 robin", every, every, every)
    collections = ["owl duck parrot magpie warbler robin"] * 4 + ["magpie"]
    hands = ("flamingo", "toucan", "toucan", "magpie", "magpie")
    await club.start(cubirds(hands, rows, collections, rest=0))
    hand = await club.people[0].tap(club.people[0].hand, "3 robins")
    assert all(len(label) <= 34 for label in labels(hand))
    await club.people[0].tap(hand, "Row 1 left")
    table = await club.play()
    await club.people[0].tap(club.board(), "Replay", "Last")
    for command, options in (("leaderboard", {"game": "cubirds"}), ("stats", {})):
        assert escape(NASTY[0]) in text(await club.people[0].slash(command, **options))
    assert all(escape(seat.name) in text(club.board()) for seat in table.seats)
    for request in club.env.http_requests:
        message = request.json.get("data", request.json) if isinstance(request.json, dict) else {}
        if "content" in message:
            assert message["allowed_mentions"] == {"parse": [], "users": []}


async def test_a_hand_of_every_flock_fits(club):
    await club.start(cubirds(("robin", "duck"), rest=0))
    hand = await club.ann.tap(club.ann.hand, "7 flamingos", "Row 1 left")
    assert sum(label.startswith("Flock") for label in labels(hand)) == 7
    assert sum((await club.table()).match.view(0).hand) > 73


async def test_a_declined_flock_shows_nowhere_in_the_next_players_hand(tmp_path):
    async def bobs_hand(name, held, moves):
        async with Club(tmp_path / name).open() as club:
            await club.start(cubirds((f"robin 2 {held}", "duck parrot")))
            for move in moves:
                await club.move_by_command(await club.table(), move)
            (sent,) = (
                r
                for r in club.env.http_requests
                if "Your turn" in str(r.json) and str(club.bob.dm.id) in r.path
            )
            return sent.json

    declined = await bobs_hand("a.db", "owl", ["lay robin 1 left", "no-flock"])
    assert declined == await bobs_hand("b.db", "warbler", ["lay robin 1 left"])
