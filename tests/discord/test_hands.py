"""What a hand and the table show: pictures that keep up, the news, and the same in text only."""

import re
import unicodedata

import pytest

from cogs.games.cubirds import pictures
from cogs.pictures.picture import Overlay
from tests.harness.club import Person, controls, labels, text
from tests.harness.pixels import pixels
from tests.harness.positions import about_to_win, astrobirdz, cubirds

FIVE_HANDS = ("robin owl", "duck parrot", "warbler toucan", "magpie robin", "parrot duck")


def emoji_in(message):
    symbols = [c for c in text(message) if unicodedata.category(c) == "So"]
    parts = [*controls(message), *(o for c in controls(message) for o in c.get("options", ()))]
    return symbols + re.findall(r"<:\w+:\d+>", text(message)) + [p for p in parts if "emoji" in p]


async def test_the_position_is_in_the_pictures_and_their_alt_text(club):
    await club.start(cubirds())
    for message in (club.ann.hand, club.board()):
        assert "Row 1" not in text(message, alt=False)
        assert "Row 1: owl, duck, robin" in text(message)
        assert "Bob · 3 cards · collected magpie" in text(message)
    assert club.ann.hand.embeds[0]["url"].endswith(f"/{club.channel.id}")


async def test_the_pictures_keep_up_with_every_step(club):
    await club.start(cubirds(("2 robin 2 owl toucan", "parrot")))
    hand, names = club.ann.hand, ("Ann", "Bob")
    for tap, picked in (
        ("2 robins", "lay robin 1 left"),
        ("Back", None),
        ("2 robins", "lay robin 1 left"),
        ("Row 1 left", None),
    ):
        await club.ann.tap(hand, tap)
        view, overlay = (await club.table()).match.view(0), Overlay(names, picked)
        assert club.pictures(hand) == [
            pixels(draw(view, overlay)) for draw in (pictures.board, pictures.hand)
        ]
    assert "You laid 2 robins and took 1 owl and 1 duck. Row 1 was refilled with" in text(hand)


async def test_a_hand_is_pictured_as_it_stands_whether_or_not_its_cards_changed(club):
    await club.start(cubirds(FIVE_HANDS[:3]))
    for _ in range(12):
        await club.play(1)
        match = (await club.table()).match
        for seat, person in enumerate(club.people):
            assert club.pictures(person.hand)[1] == pixels(pictures.hand(match.view(seat)))


@pytest.mark.parametrize(("pace", "limit"), [("live", "3 min"), ("slow", "24 hours")])
async def test_the_notification_says_who_did_what_and_how_long_there_is(club, pace, limit):
    await club.cat.slash("preferences", hands="channel")
    await club.start(cubirds(FIVE_HANDS[:3]), pace=pace)
    await club.ann.tap(club.ann.hand, "1 robin", "Row 1 left")
    assert club.bob.hand.content == (
        f"**Your turn** ({limit}) · CuBirds in {club.channel.mention}\nAnn took 1 owl and 1 duck."
    )
    await club.bob.tap(club.bob.hand, "1 parrot", "Row 4 left")
    assert club.pings()[-1].content.endswith(
        f"Bob took 1 owl and 1 reed warbler. You have {limit}."
    )


async def test_the_last_notification_names_the_winner(club):
    await club.start(about_to_win())
    await club.win_at_once(club.ann)
    assert club.bob.hand.content.startswith("**Ann won**")
    assert "a crown for Ann" in text(club.bob.hand)


async def test_with_five_players_no_turn_is_left_out(club):
    club.person("Dev"), club.person("Eve")
    await club.start(cubirds(FIVE_HANDS))
    table = await club.play(5)
    told = [table.rules.narrate(event, ["X"] * 5) for _, event in table.match.story(None)]
    board = re.sub(r"\S+ (Ann|Bob|Cat|Dev|Eve)", "X", text(club.board(), alt=False))
    assert [line for line in told if line not in board] == []
    story = club.ann.hand.embeds[0]["description"]
    assert re.findall(r"^\S+ (Bob|Cat|Dev|Eve) ", story, re.M) == ["Bob", "Cat", "Dev", "Eve"]


async def test_a_rounds_end_is_told_before_the_discard(club):
    await club.start(cubirds(("robin", "3 owl duck")))
    await club.ann.tap(club.ann.hand, "1 robin", "Row 2 left", "Don't draw")
    assert re.search(
        "(?s)Ann ran out of cards.*Bob discarded 3 owls.*new hand", text(club.bob.hand)
    )


async def test_a_series_shows_each_hands_end_and_closes_with_them_all(club):
    await club.start("astrobirdz", hands=2)
    table = await club.play(11)
    (first,) = table.match.view(None).finished_hands
    points = f"Points in hand 1: 🔴 Ann {first.points[0]}, 🟦 Bob {first.points[1]}."
    assert points in text(club.board(), alt=False)
    assert "Last trick, won by" in text(club.ann.hand)
    table = await club.play()
    for seat in (0, 1):
        hands = [str(hand.points[seat]) for hand in table.match.view(None).finished_hands]
        assert f"hand by hand: {', '.join(hands)}" in text(club.board())


@pytest.mark.parametrize("game", ["cubirds", "astrobirdz"])
async def test_text_only_puts_the_hand_first_and_has_no_emoji(club, game):
    await club.ann.tap(await club.ann.slash("preferences"), "Text only")
    table = await club.start(game, club.people)
    while table.is_open:
        hand = club.ann.hand
        assert (hand.embeds, hand.attachments, emoji_in(hand)) == ([], [], [])
        assert hand.content.split("\n\n")[1].startswith("**Your hand**")
        assert all(f"**{name}** · " in text(hand) for name in ("Ann", "Bob", "Cat"))
        table = await club.play(1)
    lesson = await club.ann.slash("learn", game=game)
    assert lesson.content.startswith("**Your hand**")
    others = [await club.ann.tap(club.board(), label) for label in ("Replay", "Details")]
    others.append(await club.ann.slash("rules", game=game))
    for message in (club.ann.hand, lesson, *others):
        assert (message.embeds, message.attachments, emoji_in(message)) == ([], [], [])


async def test_without_the_marked_board_each_place_says_what_it_takes(club):
    await club.ann.tap(await club.ann.slash("preferences"), "Text only")
    row = "2 flamingo 2 owl 2 toucan 2 duck 2 parrot 2 magpie 2 warbler robin"
    await club.start(cubirds(rows=[row]), hints=True)
    with club.advising("lay robin 3 right"):
        hand = await club.ann.tap(club.ann.hand, "Hint", "Hint: 2 robins")
    assert labels(hand)[1] == "Row 1 right: nothing"
    assert labels(hand)[5] == "Hint: Row 3 right: take 1 duck"
    whole = "2 flamingos, 2 owls, 2 toucans, 2 ducks, 2 parrots, 2 magpies, 2 warblers"
    assert f"Row 1 left: take {whole}" in text(hand), "too long for a button"


async def test_text_only_tells_namesakes_apart_and_names_who_played(club):
    club.people = [Person(club, "Sam"), Person(club, "Sam")]
    await club.people[1].tap(await club.people[1].slash("preferences"), "Text only")
    await club.start(astrobirdz(moves=["go-first", "play blue 1"]))
    assert r"**On the table:** blue 1 by Sam \(Sam\)" in text(club.people[1].hand)
