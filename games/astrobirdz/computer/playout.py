"""Hands for three or more, played out by rule of thumb.

With several rivals there is no one best play to solve for: each has interests of its own.
"""

from games.astrobirdz.computer.solver import Integers, Pack, beats
from games.jit import compiled

NO_CARD = -1  # This marks a played card's place in a hand, or a trick that has no lead yet.
ANY_CARD = -1  # This stands for a place in a hand when any card may be played.
RANDOM_ONE_IN = 5  # One card in this many is played at random.


@compiled
def _card_score(pack: Pack, card: int, best: int, wants_trick: bool) -> int:
    """Lead high, win cheaply, or else throw the card that is weakest and gives least away."""
    rank = int(pack.numbers[card] + 100 * (pack.colours[card] == pack.trump))
    if best == NO_CARD:
        side_colour_first = rank - 200 * int(pack.colours[card] == pack.trump)
        return side_colour_first if wants_trick else -rank
    if beats(pack, card, best):
        return (1000 if wants_trick else -1000) - rank
    return -rank - 5 * int(pack.bonuses[card])


@compiled
def _pick(pack: Pack, hand: Integers, led: int, best: int, wants_trick: bool, luck: int) -> int:
    must_follow = False
    for card in hand:
        if card != NO_CARD and led != NO_CARD and pack.colours[card] == pack.colours[led]:
            must_follow = True
    choice, most = 0, -(1 << 30)
    for place in range(len(hand)):
        card = hand[place]
        if card == NO_CARD or (must_follow and pack.colours[card] != pack.colours[led]):
            continue
        noise = luck >> (8 * place + 8) & 0xFF
        score = _card_score(pack, card, best, wants_trick) if luck % RANDOM_ONE_IN else noise
        if score > most:
            choice, most = place, score
    return choice


@compiled
def play_deals(
    pack: Pack,
    deals: Integers,
    first_leader: int,
    fixed: Integers,
    luck: Integers,
    tricks: Integers,
    scores: Integers,
) -> None:
    """Play out `deals[deal, seat]`, emptying it and adding the results to `tricks` and `scores`.

    In the first trick, each seat plays the place in its hand that `fixed` gives, unless that is
    ANY_CARD.
    """
    seats, cards = deals.shape[1], deals.shape[2]
    for deal in range(len(deals)):
        leader = first_leader
        for trick in range(cards):
            led = best = NO_CARD
            winner, points = leader, 1
            for offset in range(seats):
                seat = (leader + offset) % seats
                place = fixed[seat] if trick == 0 else ANY_CARD
                if place == ANY_CARD:
                    odd = tricks[deal, seat] & 1
                    at_stake = pack.parity_bonuses[odd] - pack.parity_bonuses[1 - odd]
                    wants_trick = trick < cards - 2 or at_stake <= 1
                    noise = luck[deal, seat, trick]
                    place = _pick(pack, deals[deal, seat], led, best, wants_trick, noise)
                card = deals[deal, seat, place]
                deals[deal, seat, place] = NO_CARD
                points += pack.bonuses[card]
                if offset == 0:
                    led = best = card
                elif beats(pack, card, best):
                    winner, best = seat, card
            leader = winner
            tricks[deal, winner] += 1
            scores[deal, winner] += points
        for seat in range(seats):
            scores[deal, seat] += pack.parity_bonuses[tricks[deal, seat] & 1]
