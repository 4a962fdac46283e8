"""The review of a finished game, and trying a mistake again."""

import pytest

from bot.times import MINUTE
from games.coach import Mistake, Review
from tests.harness.club import controls, text
from tests.harness.faults import reviews_by
from tests.harness.ladder import resign
from tests.harness.phone import CHROMIUM, SCREEN, phone
from tests.harness.positions import about_to_win, astrobirdz, cubirds


def ids(message):
    return [part.get("custom_id") for part in controls(message)]


def files(message):
    return [attachment["filename"] for attachment in message.attachments]


async def thrown_away(club):
    """Ann passes up a winning flock, and Bob then wins. Gives the table and her last mistake."""
    collections = ("3 duck 2 owl", "3 magpie 2 parrot")
    await club.start(cubirds(("2 robin 2 owl toucan", "4 parrot duck"), collections=collections))
    for move in ("lay robin 1 left", "no-flock"):
        await club.move_by_taps(await club.table(), move)
    return await club.play()


@pytest.fixture
def first_move_is_a_mistake():
    """Without a search, so that any prompt can be tried again."""

    def review(match, seat, **_):
        played = match.moves[0]
        better = next(move for move in match.before(0).legal if move != played)
        even = ((1 / match.players,) * match.players,) * len(match.turn_ends())
        return Review(even, (Mistake(1, played, better, 0.1, 0),))

    with reviews_by(review):
        yield


async def test_a_mistake_is_charted_shown_on_its_board_and_tried_again(club):
    ann = club.ann
    assert "no finished game" in await ann.refused("review")
    table = await thrown_away(club)
    assert f"bt:review:{table.id}" in set(ids(club.board())) & set(ids(ann.hand))
    review = await ann.press(club.board(), f"bt:review:{table.id}")
    assert (review.is_ephemeral, files(review)) == (True, ["chances.png"])
    assert text(review) == text(await ann.slash("review"))
    assert all(words in text(review) for words in ("Ann", "Bob", "largest swing", "estimates"))
    assert " of 2" in text(await ann.press(review, ids(review)[-1])), "the swing's turn, replayed"

    await club.restart()
    versions = await club.versions()
    page = await ann.press(review, f"bt:review-at:{table.id}:0")
    then = table.match.before(1)
    why = "That completes your collection, and wins the game."
    words = club.deps.uis["cubirds"].move_in_words
    assert all(part in text(page) for part in (words("no-flock"), words("flock owl"), why))
    assert files(page) == ["board.png", "hand.png"]

    win, decline = (f"{table.id}:0:{then.legal.index(move)}" for move in ("flock owl", "no-flock"))
    page = await ann.press(page, f"bt:try:{table.id}:0")
    assert {f"bt:try-move:{win}", f"bt:try-pick:{decline}"} <= set(ids(page))
    assert why not in text(page)
    assert "the best move that I found" in text(await ann.press(page, f"bt:try-move:{win}"))
    assert "the move that was played" in text(await ann.press(page, f"bt:try-move:{decline}"))
    assert files(await ann.press(page, f"bt:review-chart:{table.id}")) == ["chances.png"]
    assert await club.versions() == versions


async def test_a_mistake_that_no_fact_explains_is_put_down_to_the_search(club):
    await club.start(cubirds(("toucan flamingo 2 owl", "2 duck parrot")))
    await club.move_by_command(await club.table(), "lay flamingo 1 left")
    await club.play(4)
    await resign(club.bob)
    table = await club.table()
    mistake = Mistake(1, "lay flamingo 1 left", "lay flamingo 2 left", 0.14, 0)
    with reviews_by(lambda *_, **__: Review(((0.5, 0.5),) * 5, (mistake,))):
        page = await club.ann.press(await club.ann.slash("review"), f"bt:review-at:{table.id}:0")
    assert "my search prefers it by about 14%" in text(page)


@pytest.mark.usefixtures("first_move_is_a_mistake")
async def test_trying_again_takes_the_games_own_menu_and_back(club):
    await club.start(astrobirdz())
    await club.move_by_taps(await club.table(), "go-first")
    ann, table = club.ann, await club.play()
    page = await ann.press(await ann.slash("review"), f"bt:try:{table.id}:0")
    first, menu = ids(page), f"bt:try-menu:{table.id}:0:0"
    page = await ann.press(page, menu, ["0", "2"])
    assert ids(await ann.press(page, ids(page)[1])) == first
    page = await ann.press(page, menu, ["0", "2"])
    tried = club.deps.uis["astrobirdz"].move_in_words("exchange blue 1, green 5")
    assert f"You tried: **{tried}**" in text(await ann.press(page, ids(page)[0]))


@pytest.mark.usefixtures("first_move_is_a_mistake")
async def test_text_only_has_every_page_in_words(club):
    ann, table = club.ann, await thrown_away(club)
    await ann.slash("preferences", text_only=True)
    page = await ann.slash("review")
    for action in (
        "review-chart:{}",
        "review-at:{}:0",
        "try:{}:0",
        "try-pick:{}:0:0",
        "try-move:{}:0:1",
    ):
        page = await ann.press(page, "bt:" + action.format(table.id))
        assert "Bob" in text(page)
        assert not files(page)
        assert not any("emoji" in part for part in controls(page))
        assert not any(mark in text(page) for mark in ("<:", "⭐", "❌", "🔴"))


@pytest.mark.usefixtures("first_move_is_a_mistake")
async def test_a_review_is_private_and_only_of_ones_own_finished_game(club):
    ann, table = club.ann, await club.start(astrobirdz())
    assert "only once it has finished" in text(await ann.press(ann.hand, f"bt:review:{table.id}"))
    await club.play()
    board = text(club.board())
    assert "those who played" in text(await club.cat.press(club.board(), f"bt:review:{table.id}"))
    for action in ("review-chart:{}", "review-at:{}:0", "try:{}:0", "try-move:{}:0:0"):
        refusal = await ann.press(club.board(), "bt:" + action.format(table.id))
        assert (refusal.is_ephemeral, refusal.embeds, text(club.board())) == (True, [], board)
    page = await ann.slash("review")
    for action in ("review-at:{}:1", "try-move:{}:0:99"):
        assert not (await ann.press(page, "bt:" + action.format(table.id))).embeds


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
@pytest.mark.usefixtures("first_move_is_a_mistake")
@pytest.mark.long
async def test_with_four_players_a_review_and_a_replay_fit_a_phone(club):
    club.person("Dan")
    await club.start(about_to_win(4))
    ann, table = club.ann, await club.play()
    page = await ann.slash("review")
    async with phone(club, ann) as screen:
        for action in ("review-chart:{}", "review-at:{}:0", "try-pick:{}:0:0", "replay-at:{}:1:2"):
            page = await ann.press(page, "bt:" + action.format(table.id))
            assert (await screen.measure(len(page.attachments))).whole <= SCREEN["height"], action


@pytest.mark.parametrize("missed", [False, True])
async def test_a_review_says_whose_move_it_was(club, first_move_is_a_mistake, missed):
    await club.start(astrobirdz())
    await club.wait(3 * MINUTE * missed)
    await club.play(by_taps=False)
    await club.restart()
    review = await club.ann.slash("review")
    page = text(await club.ann.tap(review, "Turn 1"))
    assert ("You chose" in page, "The autopilot chose for you" in page) == (not missed, missed)


async def test_a_review_knows_the_moves_of_whoever_had_the_seat(club, first_move_is_a_mistake):
    await club.start(about_to_win(3), rated=False)
    for move in ("lay toucan 2 left", "no-draw", "no-flock"):
        if move in (table := await club.table()).match.legal and not table.turns:
            await club.move_by_command(table, move)
    await resign(club.ann)
    await (dev := club.person("Dev")).tap(club.board(), "Take this seat")
    await club.play(by_taps=False)
    assert "who had your seat chose" in text(await dev.tap(await dev.slash("review"), "Turn 1"))
