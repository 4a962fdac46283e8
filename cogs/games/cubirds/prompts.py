"""The taps of a CuBirds turn: a species, a place, then a draw or a flock if there is a choice."""

from discord import ButtonStyle

from cogs.game_ui.prompt import BACK, Choice, Icons, Prompt, in_rows
from cogs.games.cubirds.text import icon, move_in_words, short_name, so_far_text
from games.cubirds.moves import DRAW, FLOCKS, LAYS, LAYS_OF, NO_DRAW, NO_FLOCK
from games.cubirds.rules import enclosed, winning_way, with_count
from games.cubirds.species import birds_in_words, flock_keeps, tally
from games.cubirds.state import HAND_SIZE
from games.cubirds.view import View
from games.words import counted

LABEL_LENGTH = 34  # fits across a phone


def prompt(view: View, picked: str | None, icons: Icons) -> Prompt:
    if view.phase == "lay":
        return _places(view, LAYS[picked].bird) if picked else _species(view, icons)
    if view.phase == "draw":
        return _draw(view)
    if picked and passes_up_win(view, picked):
        return _last_chance(view, picked, icons)
    return _flocks(view, icons)


def _species(view: View, icons: Icons) -> Prompt:
    choices = [
        Choice(birds_in_words(bird, count), "pick", LAYS_OF[bird][0], icon(bird, icons))
        for bird, count in enumerate(view.hand)
        if count
    ]
    text = (
        "**Pick a species to lay.** You lay all of it at one end of a row, and take the birds "
        "between yours and the nearest of the same kind."
    )
    return Prompt(text, in_rows(choices, 2))  # three wrap raggedly on a phone


def _places(view: View, bird: int) -> Prompt:
    choices = [_place(view, move) for move in LAYS_OF[bird]]
    text = f"**Where do you lay {birds_in_words(bird, view.hand[bird])}?** Pick a row and a side."
    if view.draw_size or view.discard_size:
        text += " If you take nothing, you may draw two cards."
    return Prompt(text, [*in_rows(choices, 2), [BACK]])


def _place(view: View, move: str) -> Choice:
    bird, row, side = LAYS[move]
    where, taken = f"Row {row + 1} {side}", enclosed(view.rows[row], bird, side)
    if taken:
        kinds = ", ".join(short_name(kind, n) for kind, n in enumerate(tally(taken)) if n)
        label = f"{where}: take {kinds}"
        if len(label) > LABEL_LENGTH:
            label = f"{where}: take {counted(len(taken), 'bird')}"
        return Choice(label, "move", move, style=ButtonStyle.success)
    if view.hand[bird] == sum(view.hand) and not (view.draw_size or view.discard_size):
        return Choice(f"{where}: {_going_out(view, view.hand[bird])}", "move", move)
    return Choice(f"{where}: nothing", "move", move)


def _going_out(view: View, kept_from_piles: int) -> str:
    """What emptying the hand does, when that many of its cards do not reach the discards."""
    cards = view.draw_size + view.discard_size + sum(view.hand_sizes) - kept_from_piles
    return "ends the round" if cards >= HAND_SIZE * len(view.hand_sizes) else "ends the game"


def _draw(view: View) -> Prompt:
    cards = counted(min(2, view.draw_size + view.discard_size), "card")
    decline = "Don't draw" if any(view.hand) else f"Don't draw: {_going_out(view, 0)}"
    choices = [
        Choice(f"Draw {cards}", "move", DRAW, style=ButtonStyle.primary),
        Choice(decline, "move", NO_DRAW),
    ]
    return Prompt(f"{so_far_text(view)}\n**Draw {cards}?**", [choices], mid_turn=True)


def _wins(view: View, move: str) -> bool:
    if move not in FLOCKS or view.seat is None:
        return False
    bird, collection = FLOCKS[move], view.collections[view.seat]
    grown = collection[bird] + flock_keeps(bird, view.hand[bird])
    return winning_way(with_count(collection, bird, grown)) is not None


def passes_up_win(view: View, move: str) -> bool:
    legal = view.legal
    return move in legal and not _wins(view, move) and any(_wins(view, m) for m in legal)


def _flock(view: View, move: str, icons: Icons) -> Choice:
    bird = FLOCKS[move]
    count = view.hand[bird]
    kept = flock_keeps(bird, count)
    if _wins(view, move):
        gain, style = "win!", ButtonStyle.success
    else:
        gain, style = f"keep {kept}", ButtonStyle.primary
        if count == sum(view.hand):
            gain += f", {_going_out(view, kept)}"
    label = f"Flock {short_name(bird, count)}: {gain}"
    return Choice(
        label, "pick" if passes_up_win(view, move) else "move", move, icon(bird, icons), style
    )


def _flocks(view: View, icons: Icons) -> Prompt:
    flocks = [_flock(view, move, icons) for move in view.legal if move in FLOCKS]
    decline = Choice("Don't flock", "pick" if passes_up_win(view, NO_FLOCK) else "move", NO_FLOCK)
    text = (
        f"{so_far_text(view)}\n**Make a flock?** You keep one bird for your collection, or two "
        "from a big flock, and discard the rest."
    )
    return Prompt(text, [*in_rows(flocks, 2), [decline]], mid_turn=True)


def _last_chance(view: View, picked: str, icons: Icons) -> Prompt:
    winning = next(move for move in view.legal if _wins(view, move))
    anyway = Choice("Pass up the win", "move", picked, style=ButtonStyle.danger)
    text = (
        f"**You win at once if you {move_in_words(winning)}.** "
        f"Do you really want to {move_in_words(picked)} instead?"
    )
    return Prompt(text, [[_flock(view, winning, icons)], [anyway, BACK]], mid_turn=True)
