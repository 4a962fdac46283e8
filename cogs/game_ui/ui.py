"""One game's side of Discord. It is given views, never a state."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from discord.ext.commands import Cog

from bot.errors import UnknownButtonError
from cogs.game_ui.icons import Icons, draw_emojis
from cogs.game_ui.lesson import Lesson, Page
from cogs.game_ui.prompt import Prompt
from cogs.pictures.picture import Overlay
from games.base import Game, View

ViewT = TypeVar("ViewT", bound=View)
ViewT_contra = TypeVar("ViewT_contra", bound=View, contravariant=True)


class Pictures(Protocol[ViewT_contra]):
    def board(self, view: ViewT_contra, overlay: Overlay = ...) -> bytes: ...
    def hand(self, view: ViewT_contra, overlay: Overlay = ...) -> bytes: ...
    def closing(
        self, view: ViewT_contra, winners: tuple[int, ...], overlay: Overlay = ...
    ) -> bytes: ...
    def cover(self) -> bytes: ...
    def emojis(self) -> dict[str, bytes]: ...


@dataclass(frozen=True)
class GameUI(Generic[ViewT]):
    rules: Game[Any, ViewT, Any]
    number: int  # names the game in posted buttons, so it never changes
    colour: int
    pitch: str  # translatable, as is the credit
    credit: str
    commands: Callable[..., Cog]  # its `GameCog`
    lessons: Callable[[], Sequence[Lesson]]
    pages: Callable[[], Sequence[Page]]
    pictures: Pictures[ViewT]
    # The position in words, given the players' names. With no icons, it has no emoji at all.
    board_text: Callable[[ViewT, Sequence[str], Icons | None], str]
    seat_text: Callable[[ViewT, int], str]
    hand_text: Callable[[ViewT, Icons | None], str]
    # What to ask the seat to act, given the move that it has picked, if any.
    prompt: Callable[[ViewT, str | None, Icons], Prompt]
    move_in_words: Callable[[str], str]  # a label that stands alone
    # The move that the options chosen in a Menu stand for.
    menu_move: Callable[[ViewT, Sequence[int]], str] | None = None


class GameUIs:
    """The games on offer. Shared code gets each as a `GameUI[View]`, which takes no state."""

    def __init__(self, uis: Iterable[GameUI[Any]]) -> None:
        self._by_id: dict[str, GameUI[View]] = {ui.rules.id: ui for ui in uis}
        self.icons: dict[str, str] = {}  # filled in as the emojis are found or uploaded
        self.emoji_images = partial(draw_emojis, {ui.rules.id: ui.pictures.emojis for ui in self})

    def __getitem__(self, game: str) -> GameUI[View]:
        return self._by_id[game]

    def __iter__(self) -> Iterator[GameUI[View]]:
        return iter(self._by_id.values())

    def numbered(self, number: int) -> GameUI[View]:
        """The game that a button names."""
        for ui in self:
            if ui.number == number:
                return ui
        raise UnknownButtonError
