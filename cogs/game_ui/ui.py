"""One game's side of Discord. It is given views, never a state."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from discord.ext.commands import Cog

from bot.errors import UnknownButtonError
from cogs.game_ui.gist import Gist, plain_gist
from cogs.game_ui.icons import Icons, draw_emojis
from cogs.game_ui.lesson import Lesson, Page
from cogs.game_ui.prompt import Prompt
from cogs.pictures.picture import Overlay, Ranking
from games.base import FirstBy, Game, View

ViewT = TypeVar("ViewT", bound=View)
ViewT_contra = TypeVar("ViewT_contra", bound=View, contravariant=True)


class Pictures(Protocol[ViewT_contra]):
    def board(self, view: ViewT_contra, overlay: Overlay = ...) -> bytes: ...
    def hand(self, view: ViewT_contra, overlay: Overlay = ...) -> bytes: ...
    def closing(
        self,
        view: ViewT_contra,
        winners: tuple[int, ...],
        overlay: Overlay = ...,
        ranking: Ranking = ...,
    ) -> bytes: ...
    def cover(self) -> bytes: ...
    def emojis(self) -> dict[str, bytes]: ...


@dataclass(frozen=True)
class GameUI(Generic[ViewT]):
    rules: Game[Any, ViewT, Any]
    number: int  # Posted buttons name the game by this number, so it never changes.
    colour: int
    pitch: str  # The pitch and the credit are translatable.
    credit: str
    commands: Callable[..., Cog]  # This is the game's `GameCog`.
    lessons: Callable[[], Sequence[Lesson]]
    pages: Callable[[], Sequence[Page]]
    pictures: Pictures[ViewT]
    # This puts the position in words, given the players' names. With no icons, it uses no emoji.
    board_text: Callable[[ViewT, Sequence[str], Icons | None], str]
    seat_text: Callable[[ViewT, int], str]
    hand_text: Callable[[ViewT, Icons | None], str]
    # This says what to ask the seat to act, given the move that it has picked, if any.
    prompt: Callable[[ViewT, str | None, Icons], Prompt]
    move_in_words: Callable[[str], str]  # The words must be clear without a picture.
    # This gives the move that the options chosen in a Menu stand for.
    menu_move: Callable[[ViewT, Sequence[int]], str] | None = None
    # This gives all of a view that its hand's picture shows. The less, the fewer are drawn.
    hand_shows: Callable[[ViewT], object] = lambda view: view
    # If acting first matters in this game, this says why the seat to act does, given the names.
    why_first: Callable[[ViewT, Sequence[str], FirstBy | None], str] = lambda *_: ""
    # A waiting player may preview these moves. Posted buttons name them by index.
    looks: Sequence[str] = ()
    # This offers those that suit a view, given the one picked. Its choices all do "pick".
    look_ahead: Callable[[ViewT, str | None, Icons], Prompt] | None = None
    # This gives a turn in brief, from the events that a reader saw, its headline and the names.
    gist: Callable[[Sequence[Any], str, Sequence[str]], Gist] = plain_gist


class GameUIs:
    """These are the games on offer. Shared code gets each as a `GameUI[View]`, with no state."""

    def __init__(self, uis: Iterable[GameUI[Any]]) -> None:
        self._by_id: dict[str, GameUI[View]] = {ui.rules.id: ui for ui in uis}
        self.icons: dict[str, str] = {}  # This fills as the emojis are found or uploaded.
        self.emoji_images = partial(draw_emojis, {ui.rules.id: ui.pictures.emojis for ui in self})

    def __getitem__(self, game: str) -> GameUI[View]:
        return self._by_id[game]

    def __iter__(self) -> Iterator[GameUI[View]]:
        return iter(self._by_id.values())

    def numbered(self, number: int) -> GameUI[View]:
        """Return the game that a button names."""
        for ui in self:
            if ui.number == number:
                return ui
        raise UnknownButtonError
