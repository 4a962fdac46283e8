"""Boards, hands and closing pictures of both games."""

import gettext
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from cogs.games.astrobirdz import pictures as astrobirdz
from cogs.games.cubirds import pictures as cubirds
from cogs.games.cubirds.pictures import rows, seats
from cogs.games.registry import GAME_UIS
from cogs.pictures.sprites import BUDGET_BYTES, STORE
from games import words
from games.astrobirdz.moves import play_move
from games.cubirds.species import spread, tally
from tests.harness.pixels import pixels
from tests.pictures.scenes import (
    CROWDED,
    PICTURES,
    TABLES,
    assert_fits_discord,
    crowded_astrobirdz,
    crowded_cubirds,
    random_game,
)


def redeal_cubirds(state):
    hidden = [*state.draw_pile, *spread(state.discard)]
    hidden += [bird for hand in state.hands for bird in spread(hand)]
    random.Random(1).shuffle(hidden)
    hands = tuple(tally(hidden.pop() for _ in spread(hand)) for hand in state.hands)
    discard = tally(hidden.pop() for _ in spread(state.discard))
    return state._replace(hands=hands, discard=discard, draw_pile=tuple(hidden))


def redeal_astrobirdz(state):
    hidden = [card for hand in state.hands for card in hand]
    random.Random(1).shuffle(hidden)
    return state._replace(hands=tuple(tuple(hidden.pop() for _ in hand) for hand in state.hands))


@pytest.mark.parametrize(
    ("game", "redeal"), [("cubirds", redeal_cubirds), ("astrobirdz", redeal_astrobirdz)]
)
def test_public_pictures_do_not_depend_on_hidden_cards(game, redeal):
    pictures = PICTURES[game]
    for match in random_game(game, 3, moves=30)[-1].turn_ends()[:9]:
        twin = match._replace(state=redeal(match.state))
        assert twin.state.hands != match.state.hands
        assert pixels(pictures.board(twin.view(None))) == pixels(pictures.board(match.view(None)))
        assert pixels(pictures.closing(twin.view(None), (1,))) == pixels(
            pictures.closing(match.view(None), (1,))
        )
        # Even a seat's own view, passed by mistake, gives nothing away.
        assert pixels(pictures.board(twin.view(0))) == pixels(pictures.board(match.view(None)))


def test_a_pause_within_a_cubirds_turn_shows_only_to_its_player():
    before, paused = random_game("cubirds", 2, seed=3, moves=1)
    assert paused.state.so_far
    assert pixels(cubirds.board(paused.view(None))) == pixels(cubirds.board(before.view(None)))
    assert cubirds.board(paused.view(paused.state.to_act)) != cubirds.board(before.view(None))


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_the_most_crowded_tables_fit(game, players):
    pictures, view = PICTURES[game], CROWDED[game](players)
    assert_fits_discord(pictures.board(view))
    assert_fits_discord(pictures.hand(view))
    for winners in ((), (0,), tuple(range(players))):
        assert_fits_discord(pictures.closing(view, winners))


@pytest.mark.parametrize("ui", GAME_UIS, ids=lambda ui: ui.rules.id)
def test_hands_that_are_said_to_show_the_same_look_the_same(ui):
    drawn, views = {}, 0
    for match in random_game(ui.rules.id, 3, moves=120):
        for view in map(match.view, range(3)):
            png, views = ui.pictures.hand(view), views + 1
            assert drawn.setdefault(ui.hand_shows(view), pixels(png)) == pixels(png)
    assert ui.rules.id != "cubirds" or len(drawn) < views / 2


def test_the_tallest_cubirds_ending_fits():
    view = crowded_cubirds()._replace(to_act=None, winners=(0,), ending="no-cards")
    assert_fits_discord(cubirds.closing(view, (0,)))


@pytest.mark.parametrize(
    ("game", "players", "options"),
    [("cubirds", 4, {}), ("astrobirdz", 2, {}), ("astrobirdz", 3, {"hands": 2})],
)
def test_every_turn_of_a_game_has_a_board_of_its_own(game, players, options):
    pictures = PICTURES[game]
    turns = random_game(game, players, moves=80, **options)[-1].turn_ends()
    boards = [pictures.board(match.view(None)) for match in turns]
    assert len(set(boards)) == len(turns)
    for match in turns:
        assert_fits_discord(pictures.hand(match.view(0)))
    assert STORE.currsize <= BUDGET_BYTES


@pytest.mark.parametrize(
    ("game", "change"),
    [
        ("cubirds", {"to_act": 1}),
        ("cubirds", {"last": None}),
        ("cubirds", {"draw_size": 3}),
        ("cubirds", {"discard_size": 3}),
        ("cubirds", {"hand_sizes": (8,) * 5}),
        ("astrobirdz", {"to_act": None}),
        ("astrobirdz", {"last_trick": None}),
        ("astrobirdz", {"hand_number": 9}),
        ("astrobirdz", {"tricks": (3, 1, 0, 0, 0, 0)}),
        ("astrobirdz", {"scores": (29_750, 5, 1, 88, 888, 8888)}),
    ],
)
def test_the_board_shows_public_facts(game, change):
    view = CROWDED[game]()
    assert PICTURES[game].board(view._replace(**change)) != PICTURES[game].board(view)


def test_a_forfeit_claims_no_way_of_winning():
    view = crowded_cubirds()._replace(winners=(1,), ending="sets")
    assert pixels(cubirds.closing(view, (0,))) == pixels(
        cubirds.closing(view._replace(ending=None), (0,))
    )
    assert cubirds.closing(view, (1,)) != cubirds.closing(view._replace(ending=None), (1,))


def test_a_cubirds_hand_may_be_empty():
    view = crowded_cubirds()
    assert cubirds.hand(view._replace(hand=(0,) * 8)) != cubirds.hand(view)


def test_only_cards_that_may_not_be_played_are_dimmed():
    view = crowded_astrobirdz()
    undimmed = astrobirdz.hand(view._replace(legal=tuple(map(play_move, view.hand))))
    assert astrobirdz.hand(view) != undimmed
    assert pixels(astrobirdz.hand(view._replace(legal=()))) == pixels(undimmed)
    assert pixels(astrobirdz.hand(view._replace(phase="power", legal=("go-first",)))) == pixels(
        undimmed
    )


def test_a_board_from_cached_bands_is_the_board_drawn_afresh():
    views = [match.view(0) for match in random_game("cubirds", 3, seed=4, moves=60)]
    cached = [cubirds.board(view) for view in views]
    assert rows._band.cache_info().hits
    for view, board in zip(views, cached, strict=True):
        rows._band.cache_clear()
        seats._heading.cache_clear()
        assert pixels(cubirds.board(view)) == pixels(board)


def test_threads_draw_the_same_pictures():
    views = [match.view(None) for match in random_game("cubirds", 2, seed=9, moves=24)]
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(cubirds.board, views))
    assert list(map(pixels, drawn)) == [pixels(cubirds.board(view)) for view in views]


class Shouting(gettext.NullTranslations):
    def gettext(self, message):
        return message if "{" in message else message.upper()


@pytest.mark.parametrize("game", PICTURES)
def test_no_kept_picture_is_served_in_another_language(game, monkeypatch):
    catalogues = {"en": gettext.NullTranslations(), "loud": Shouting()}
    monkeypatch.setattr(words, "catalogue", catalogues.__getitem__)
    monkeypatch.setattr(words, "languages", lambda: ("en",))
    pictures, view = PICTURES[game], random_game(game, 2, moves=0)[0].view(0)
    for draw in (pictures.cover, partial(pictures.board, view)):
        english = draw()
        with words.in_language("loud"):
            assert draw() != english
        assert pixels(draw()) == pixels(english)
