"""A game's prompt as buttons and menus. Ids name a move by its place among the legal ones."""

from collections.abc import Callable, Iterator, Sequence
from textwrap import shorten

from discord import ButtonStyle

from bot.errors import UnknownButtonError
from cogs.game_ui.prompt import PHONE_LABEL, Choice, Menu, Prompt, in_rows
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Component, Row, address, button, option, select
from cogs.messages.scene import Scene
from cogs.messages.text import lines
from games.base import View
from games.words import language_name, languages, tr

MOST_ROWS = MOST_IN_A_ROW = 5
_LONGEST_LABEL = 80
# This makes a custom id from what a control does (move, pick, back, menu or nothing) and a number.
Addresser = Callable[[str, int], str]
AUTOMATIC = "auto"


def prompt_for(scene: Scene) -> Prompt:
    """Return the game's prompt, spelled out if there are no pictures, with any hint marked."""
    prompt = scene.ui.prompt(scene.view, scene.overlay.picked, scene.icons or {})
    if scene.text_only:
        prompt = _spelled_out(prompt)
    advised = next((move for move, kind in scene.overlay.marks if kind == "advised"), None)
    return _advising(scene, prompt, advised) if advised else prompt


def look_ahead_for(scene: Scene) -> Prompt | None:
    """Return what the game offers a waiting player, if anything."""
    if scene.ui.look_ahead is None:
        return None
    prompt = scene.ui.look_ahead(scene.view, scene.overlay.picked, scene.icons or {})
    return _spelled_out(prompt) if scene.text_only else prompt


def choices(prompt: Prompt) -> Iterator[Choice]:
    return (choice for row in prompt.rows if not isinstance(row, Menu) for choice in row)


def _each_choice(prompt: Prompt, change: Callable[[Choice], Choice]) -> Prompt:
    rows = [row if isinstance(row, Menu) else list(map(change, row)) for row in prompt.rows]
    return prompt._replace(rows=rows)


def _spelled_out(prompt: Prompt) -> Prompt:
    """A label that a phone would cut short is given in the text as well."""
    long = (c.spelled_out for c in choices(prompt) if len(c.spelled_out) > PHONE_LABEL)
    prompt = prompt._replace(text=lines(prompt.spelled_out or prompt.text, *long))
    return _each_choice(prompt, lambda c: c._replace(label=c.spelled_out or c.label))


def leads_to(ui: GameUI[View], view: View, picked: str, move: str) -> bool:
    """Whether picking this shows a button for the move."""
    return any(c.does == "move" and c.move == move for c in choices(ui.prompt(view, picked, {})))


def _advising(scene: Scene, prompt: Prompt, advised: str) -> Prompt:
    def on_the_way(choice: Choice) -> bool:
        if choice.does == "pick":
            return leads_to(scene.ui, scene.view, choice.move, advised)
        return choice.move == advised

    offered = list(choices(prompt))
    exact = [choice for choice in offered if choice.move == advised and choice.does == "move"]
    way = exact or [choice for choice in offered if on_the_way(choice)]
    # A menu cannot be marked, so the hint gets a button of its own.
    if not way and any(isinstance(row, Menu) for row in prompt.rows):
        way = [Choice(scene.ui.move_in_words(advised), "pick", advised)]
        prompt = prompt._replace(rows=[way, *prompt.rows])

    def marked(choice: Choice) -> Choice:
        if choice in way:
            label = tr("Hint: {move}", move=choice.label) if scene.text_only else choice.label
            return choice._replace(label=label, emoji="💡", style=ButtonStyle.primary)
        stands_out = choice.style == ButtonStyle.primary
        return choice._replace(style=ButtonStyle.secondary) if stands_out else choice

    return _each_choice(prompt, marked)


def prompt_rows(prompt: Prompt, legal: Sequence[str], addresser: Addresser) -> list[Row]:
    rows: list[Row] = []
    for row in prompt.rows:
        if isinstance(row, Menu):
            options = [option(text, str(i), emoji) for i, (text, emoji) in enumerate(row.options)]
            rows.append(select(addresser("menu", 0), row.placeholder, options, row.most))
            continue
        buttons: Row = []
        for label, does, move, emoji, style, _ in row:
            number = legal.index(move) if move else len(rows) * MOST_IN_A_ROW + len(buttons)
            if len(label) > _LONGEST_LABEL:
                label = shorten(label, _LONGEST_LABEL, placeholder="…")
            buttons.append(button(label, addresser(does, number), style, emoji, does == "nothing"))
        rows.append(buttons)
    return rows


def menu_move(ui: GameUI[View], view: View, values: Sequence[str]) -> str:
    """Return the legal move that the values chosen in a prompt's menu stand for."""
    chosen = [int(value) for value in values if value.isdecimal()]
    move = ui.menu_move(view, chosen) if ui.menu_move else None
    if move is None or move not in view.legal:
        raise UnknownButtonError
    return move


def with_extras(rows: list[Row], extras: Row) -> list[Row]:
    """Put `extras` below the prompt's controls, or in their last row if every row is taken."""
    if len(rows) == MOST_ROWS:
        rows, extras = rows[:-1], rows[-1] + extras
    return [*rows, *in_rows(extras, MOST_IN_A_ROW)]


def page_buttons(
    steps: Sequence[tuple[str, int]], page: int, count: int, addresser: Callable[[int, int], str]
) -> Row:
    """Each step is a label and its page. An id holds both, as two steps may lead to one page."""
    return [
        button(label, addresser(max(to, 0), order), disabled=to == page or not 0 <= to < count)
        for order, (label, to) in enumerate(steps)
        if count > 1
    ]


def find_button() -> Component:
    return button(tr("Find a game"), address("find"), ButtonStyle.success, "🔎")


def language_menu(action: str, chosen: str | None, automatic: str) -> Row:
    named = {AUTOMATIC: automatic} | {each: language_name(each) for each in languages()}
    options = [option(name, v, chosen=v == (chosen or AUTOMATIC)) for v, name in named.items()]
    return select(address(action), tr("Language"), options)


def picked_language(value: str) -> str | None:
    """Return the language that was picked, or None for automatic."""
    if value not in (AUTOMATIC, *languages()):
        raise UnknownButtonError
    return None if value == AUTOMATIC else value
