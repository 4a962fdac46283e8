"""Small positions, written the way a person would say them."""

import json
from collections import Counter

from games.cubirds.species import FULL_DECK, IDS
from games.records import read_record

ROWS = ("owl duck robin", "parrot magpie warbler", "toucan robin duck", "warbler owl parrot")


def cards(text):
    """`2 owl duck` is two owls and a duck."""
    result, count = [], 1
    for word in text.split():
        if word.isdigit():
            count = int(word)
        else:
            result, count = result + [word] * count, 1
    return result


def cubirds_record(
    hands=("2 robin owl", "2 duck parrot"),
    rows=(),
    collections=None,
    top="",
    rest="draw_pile",
    discard="",
    moves=(),
    shuffles=(),
    refill_side="right",
):
    """Seat 0 is to play. Unnamed cards go to `rest`: under the pile, discards, or a hand."""
    rows = [cards(row) for row in (*rows, *ROWS[len(rows) :])]
    hands = [Counter(cards(hand)) for hand in hands]
    collections = [Counter(cards(c)) for c in collections or ["magpie"] * len(hands)]
    pile, discarded = cards(top), Counter(cards(discard))
    spare = Counter(dict(zip(IDS, FULL_DECK, strict=True)))
    for place in (*rows, *hands, *collections, pile, discarded):
        spare.subtract(place)
    assert min(spare.values()) >= 0, spare
    if rest == "draw_pile":
        pile += sorted(spare.elements(), key=IDS.index, reverse=True)
    else:
        (discarded if rest == "discard" else hands[rest]).update(+spare)
    start = {"rows": rows, "hands": hands, "collections": collections, "draw_pile": pile}
    return {
        "format": 1,
        "game": "cubirds",
        "options": {"refill_side": refill_side},
        "start": {**start, "discard": discarded, "dealer": len(hands) - 1, "turn": 0},
        "shuffles": [cards(shuffle) for shuffle in shuffles],
        "moves": list(moves),
    }


def cubirds(*args, **kwargs):
    return read_record(json.dumps(cubirds_record(*args, **kwargs)))


HANDS = ("blue 1, blue 9, green 5, pink 2, yellow 7", "blue 4, green 3, green 8, pink 6, pink 9")
NO_BONUS = {"kind": "number", "numbers": [0], "points": 1}


def astrobirdz_record(hands=HANDS, turned="pink 4", rule=NO_BONUS, moves=(), drawn=(), **more):
    start = {"hands": [hand.split(", ") for hand in hands], "turned": turned, "rule": rule}
    record = {"format": 1, "game": "astrobirdz", "options": {}, "start": {**start, "chooser": 0}}
    return {**record, "drawn": list(drawn), "moves": list(moves), **more}


def astrobirdz(*args, **kwargs):
    return read_record(json.dumps(astrobirdz_record(*args, **kwargs)))


def about_to_win(players=2):
    """Seat 0 wins with `lay robin 1 left` and `flock owl`."""
    others = ("2 duck parrot", "2 warbler toucan", "2 magpie robin", "2 parrot duck")[: players - 1]
    collections = ("3 duck 2 owl", *["magpie"] * len(others))
    return cubirds(("2 robin 2 owl toucan", *others), collections=collections)
