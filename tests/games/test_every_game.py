"""One suite over every registered game. A new game adds its entry to KITS."""

import json
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Hint, Venue
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from cogs.tables.board import table_draft
from cogs.tables.details import LAST_PAGE, Section, details_draft
from cogs.tables.hand import HandContext, hand_draft
from games.astrobirdz import moves as astro_moves
from games.astrobirdz.deck import HOUSE_DECK
from games.astrobirdz.events import NewHand, Played
from games.chance import Luck
from games.cubirds.moves import ALL_MOVES
from games.cubirds.species import FULL_DECK, spread, tally
from games.errors import IllegalMoveError, MalformedMoveError
from games.match import Match
from games.records import read_record, write_record
from games.registry import GAMES
from tests.harness.pixels import pixels


class Kit(NamedTuple):
    conserved: object  # whether a match still has every card, once
    redeal: object  # a state with the cards that a seat cannot see dealt again
    moves: list  # well-formed moves, legal or not
    options: list


def cubirds_conserved(match):
    s = match.state
    piles = (*s.rows, s.draw_pile, *map(spread, (*s.hands, *s.collections, s.discard)))
    return tally(bird for pile in piles for bird in pile) == FULL_DECK


def cubirds_redeal(state, seat, rng):
    hidden = [other for other in range(len(state.hands)) if other != seat]
    pool = [*state.draw_pile, *spread(state.discard)]
    pool += [bird for other in hidden for bird in spread(state.hands[other])]
    rng.shuffle(pool)

    def deal(counts):
        return tally([pool.pop() for _ in range(sum(counts))])

    hands = tuple(deal(hand) if i in hidden else hand for i, hand in enumerate(state.hands))
    before = state.before and cubirds_redeal(state.before, seat, rng)
    drawn = state.drawn if seat == state.to_act else tuple(rng.randrange(8) for _ in state.drawn)
    discard = deal(state.discard)
    return state._replace(
        hands=hands, discard=discard, draw_pile=tuple(pool), before=before, drawn=drawn
    )


def astrobirdz_conserved(match):
    played = []
    for event in match.events:
        if isinstance(event, NewHand):
            played = []
        elif isinstance(event, Played):
            played.append(event.card)
    held = [card for hand in match.state.hands for card in hand]
    return Counter(played + held) == Counter(c for hand in match.state.deal.hands for c in hand)


def astrobirdz_redeal(state, seat, rng):
    own = () if seat is None else state.hands[seat]
    pool = [card for card, _ in state.deck if card not in (*own, *state.trick, state.deal.turned)]
    rng.shuffle(pool)
    hands = tuple(
        hand if i == seat else tuple(sorted(pool.pop() for _ in hand))
        for i, hand in enumerate(state.hands)
    )
    unseen = GAMES["astrobirdz"].start([0] * len(hands), {"hands": len(state.deals)}, rng).deals
    now = state.hand_number
    deals = (*unseen[: now - 1], state.deal._replace(hands=hands), *unseen[now:])
    return state._replace(hands=hands, deals=deals)


_CARDS = [card for card, _ in HOUSE_DECK]
KITS = {
    "cubirds": Kit(
        cubirds_conserved, cubirds_redeal, list(ALL_MOVES), [{}, {"refill_side": "left"}]
    ),
    "astrobirdz": Kit(
        astrobirdz_conserved,
        astrobirdz_redeal,
        ["go-first", *map(astro_moves.play_move, _CARDS), *(f"exchange {c}" for c in _CARDS)],
        [{}, {"hands": 3}],
    ),
}
every_game = pytest.mark.parametrize("game", GAMES)
seeds = given(seed=st.integers(0, 2**32))


def positions(game, seed):
    rng, rules = random.Random(seed), GAMES[game]
    players = rng.randint(rules.min_players, rules.max_players)
    match = Match.deal(rules, [0] * players, rng.choice(KITS[game].options), rng)
    found = [match]
    while match.legal:
        found.append(match := match.play(rng.choice(match.legal), Luck(rng)))
    return found, rng


def test_every_game_has_a_kit_and_a_face():
    assert KITS.keys() == GAMES.keys() == {ui.rules.id for ui in GAME_UIS}
    assert all(ui.rules is GAMES[ui.rules.id] for ui in GAME_UIS)


@every_game
@settings(max_examples=25)
@seeds
def test_cards_are_conserved_and_games_end_with_a_winner(game, seed):
    matches, _ = positions(game, seed)
    assert all(map(KITS[game].conserved, matches))
    assert [bool(m.state.winners) for m in matches] == [False] * (len(matches) - 1) + [True]
    assert matches[-1].state.to_act is None


@every_game
@settings(max_examples=15)
@seeds
def test_only_legal_moves_apply(game, seed):
    matches, rng = positions(game, seed)
    for match in [*rng.sample(matches, 10), matches[-1]]:
        for move in KITS[game].moves:
            if move in match.legal:
                assert match.play(move).moves[-1] == move == match.game.parse(move.upper())
            else:
                with pytest.raises(IllegalMoveError):
                    match.play(move)
    with pytest.raises(MalformedMoveError):
        matches[0].play("dance")


@every_game
@settings(max_examples=15)
@seeds
def test_a_stored_match_round_trips(game, seed):
    matches, rng = positions(game, seed)
    for match in [*rng.sample(matches, 5), matches[-1]]:
        stored = read_record(json.dumps(write_record(match)))
        assert (stored.state, stored.moves, stored.events) == (
            match.state,
            match.moves,
            match.events,
        )


@every_game
@settings(max_examples=15)
@seeds
def test_knowing_another_match_never_changes_what_a_record_says(game, seed):
    matches, rng = positions(game, seed)
    match = rng.choice(matches[len(matches) // 2 :])
    text = json.dumps(write_record(match))
    # These are earlier and later, or have another move, other luck or another start.
    forks = [each.play(rng.choice(each.legal), Luck(rng)) for each in matches[:-1]]
    relucked = [each.play(later.moves[-1], Luck(rng)) for each, later in pairwise(matches)]
    relucked = [each for each in relucked if each.outcomes][:5]
    stranger = positions(game, seed + 1)[0][0]
    for known in [*rng.sample(matches, 5), *rng.sample(forks, 5), *relucked, stranger]:
        read = read_record(text, known=known)
        assert (read.state, read.moves, read.events) == (match.state, match.moves, match.events)
        assert json.dumps(write_record(read)) == text


def as_sent(draft):
    """A draft with its pictures drawn."""
    drawn = [
        replace(e, picture=e.picture and (e.picture.alt, pixels(e.picture.png())))
        for e in draft.embeds
    ]
    return replace(draft, embeds=drawn)


def shown(match, seat):
    """The table or the hand, with a preview, a hint and in words, and each page of Details."""
    seats = tuple(Seat(f"P{index}", index + 1) for index in range(match.players))
    venue, uis = Venue("server", 3, 2), GameUIs(GAME_UIS)
    table = Table(1, match.game, venue, seats, Options(), 0.0, status="playing", match=match)
    last = match.view(seat).legal[-1:]
    looks = () if seat == match.state.to_act else uis[table.game].looks
    reader = 0 if seat is None else seat + 1
    drafts = [details_draft(table, reader, uis, section, LAST_PAGE) for section in Section]
    if seat is None:
        drafts.append(table_draft(table, uis, "", keeps_being_deleted=False))
    else:
        drafts += [hand_draft(table, seat, uis, HandContext(picked=p)) for p in (None, *last)]
        drafts += [hand_draft(table, seat, uis, HandContext(picked=p)) for p in looks[::3]]
        hinted = (replace(table, hint=Hint(table.step, move, 1)) for move in last)
        drafts += [hand_draft(each, seat, uis, HandContext()) for each in hinted]
    drafts += [draft.without_pictures() for draft in drafts if draft.without_pictures]
    return [as_sent(draft) for draft in drafts]


@every_game
@settings(max_examples=10)
@seeds
def test_redealing_unseen_cards_changes_no_view_and_no_message(game, seed):
    matches, rng = positions(game, seed)
    for match in [matches[1], *rng.sample(matches[:-1], 3)]:
        for seat in (None, *range(match.players)):
            state = KITS[game].redeal(match.state, seat, rng)
            other = match._replace(state=state, events=match.events_for(seat), moves=())
            assert other.state != match.state
            assert other.view(seat) == match.view(seat)
            assert shown(other, seat) == shown(match, seat)
