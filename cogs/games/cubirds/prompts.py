"""The taps of a CuBirds turn: a species, a place, then a draw or a flock if there is a choice."""

from discord import ButtonStyle

from cogs.game_ui.icons import Icons
from cogs.game_ui.prompt import Choice, Prompt, back, in_rows
from cogs.games.cubirds.text import icon, so_far_text
from games.cubirds.moves import DRAW, FLOCKS, LAYS, LAYS_OF, NO_DRAW, NO_FLOCK
from games.cubirds.names import birds_in_words, short_name, your_birds
from games.cubirds.rules import flock_wins
from games.cubirds.species import flock_keeps, tally
from games.cubirds.view import View
from games.words import tr, tr_in, tr_plural

LOOKS = tuple(lays[0] for lays in LAYS_OF)  # Picking any of a species' lays previews them all.


def prompt(view: View, picked: str | None, icons: Icons) -> Prompt:
    if view.phase == "lay":
        return _places(view, LAYS[picked].bird) if picked else _species(view, icons)
    if view.phase == "draw":
        return _draw(view)
    if picked and passes_up_win(view, picked):
        return _confirm_passing_up_win(view, picked, icons)
    return _flocks(view, icons)


def look_ahead(view: View, picked: str | None, icons: Icons) -> Prompt:
    """It has no button for a place, so a tap meant for it can never make a move."""
    rows = _species_rows(view, icons, picked)
    if picked is None:
        return Prompt(tr("Look ahead: tap a species."), rows)
    bird = LAYS[picked].bird
    birds = birds_in_words(bird, view.hand[bird])
    takes = [_place(view, move).spelled_out for move in LAYS_OF[bird] if view.taken_by(move)]
    if not takes:
        return Prompt(tr("Laying {birds} would take nothing now.", birds=birds), rows)
    text = tr("If you laid {birds} now…", birds=birds)
    return Prompt(text, rows, "\n".join([text, *takes]))


def _species_rows(view: View, icons: Icons, picked: str | None = None) -> list[list[Choice]]:
    choices = [
        Choice(
            short_name(bird, count),
            "pick",
            LOOKS[bird],
            icon(bird, icons),
            ButtonStyle.primary if LOOKS[bird] == picked else ButtonStyle.secondary,
        )
        for bird, count in enumerate(view.hand)
        if count
    ]
    return in_rows(choices, 2)  # Three buttons in a row wrap raggedly on a phone.


def _species(view: View, icons: Icons) -> Prompt:
    spelled_out = tr(
        "**Pick a species to lay.** You lay all of it at one end of a row, and take the birds "
        "between yours and the nearest of the same kind."
    )
    return Prompt(tr("**Pick a species to lay.**"), _species_rows(view, icons), spelled_out)


def _places(view: View, bird: int) -> Prompt:
    choices = [_place(view, move) for move in LAYS_OF[bird]]
    question = tr("**Where do you lay {birds}?**", birds=birds_in_words(bird, view.hand[bird]))
    if view.draw_size or view.discard_size:
        otherwise = tr("If you take nothing, you may draw.")
    elif view.hand[bird] < sum(view.hand):
        otherwise = ""
    elif view.can_deal(view.hand[bird]):
        otherwise = tr("If you take nothing, the round ends.")
    else:
        otherwise = tr("If you take nothing, the game ends.")
    text = f"{question} {otherwise}".strip()
    return Prompt(text, [*in_rows(choices, 2), [back()]])


def place_label(move: str) -> str:
    _, row, side = LAYS[move]
    if side == "left":
        return tr_in("button", "Row {row} left", row=row + 1)
    return tr_in("button", "Row {row} right", row=row + 1)


def _place(view: View, move: str) -> Choice:
    place, taken = place_label(move), view.taken_by(move)
    if not taken:
        return Choice(place, "move", move, spelled_out=tr("{place}: nothing", place=place))
    birds = ", ".join(short_name(kind, n) for kind, n in enumerate(tally(taken)) if n)
    spelled_out = tr("{place}: take {birds}", place=place, birds=birds)
    return Choice(f"{place} +{len(taken)}", "move", move, None, ButtonStyle.success, spelled_out)


def _draw(view: View) -> Prompt:
    count = min(2, view.draw_size + view.discard_size)
    if any(view.hand):
        decline = tr("Don't draw")
    elif view.can_deal(0):
        decline = tr("Don't draw: ends the round")
    else:
        decline = tr("Don't draw: ends the game")
    draw = tr_plural("Draw {count} card", "Draw {count} cards", count)
    choices = [
        Choice(draw, "move", DRAW, style=ButtonStyle.primary),
        Choice(decline, "move", NO_DRAW),
    ]
    question = tr_plural("**Draw {count} card?**", "**Draw {count} cards?**", count)
    return Prompt(question, [choices], so_far=so_far_text(view))


def _wins(view: View, move: str) -> bool:
    if move not in FLOCKS or view.seat is None:
        return False
    return flock_wins(view.collections[view.seat], FLOCKS[move], view.hand[FLOCKS[move]])


def passes_up_win(view: View, move: str) -> bool:
    legal = view.legal
    return move in legal and not _wins(view, move) and any(_wins(view, m) for m in legal)


def _flock(view: View, move: str, icons: Icons) -> Choice:
    bird = FLOCKS[move]
    count = view.hand[bird]
    kept = flock_keeps(bird, count)
    birds = short_name(bird, count)
    style = ButtonStyle.success if _wins(view, move) else ButtonStyle.primary
    if _wins(view, move):
        label = tr("Flock {birds}: win!", birds=birds)
    elif count < sum(view.hand):
        label = tr("Flock {birds}: keep {kept}", birds=birds, kept=kept)
    elif view.can_deal(kept):
        label = tr("Flock {birds}: keep {kept}, ends the round", birds=birds, kept=kept)
    else:
        label = tr("Flock {birds}: keep {kept}, ends the game", birds=birds, kept=kept)
    return Choice(
        label, "pick" if passes_up_win(view, move) else "move", move, icon(bird, icons), style
    )


def _flocks(view: View, icons: Icons) -> Prompt:
    flocks = [_flock(view, move, icons) for move in view.legal if move in FLOCKS]
    decline = Choice(
        tr("Don't flock"), "pick" if passes_up_win(view, NO_FLOCK) else "move", NO_FLOCK
    )
    text = tr("**Make a flock** for your collection?")
    spelled_out = tr(
        "**Make a flock?** You keep one bird for your collection, or two from a big flock, "
        "and discard the rest."
    )
    return Prompt(text, [*in_rows(flocks, 2), [decline]], spelled_out, so_far_text(view))


def _confirm_passing_up_win(view: View, picked: str, icons: Icons) -> Prompt:
    winning = next(move for move in view.legal if _wins(view, move))
    anyway = Choice(tr("Pass up the win"), "move", picked, style=ButtonStyle.danger)
    text = tr(
        "**You win at once if you flock {birds}.** Do you really want to pass that up?",
        birds=your_birds(FLOCKS[winning]),
    )
    return Prompt(
        text, [[_flock(view, winning, icons)], [anyway, back()]], so_far=so_far_text(view)
    )
