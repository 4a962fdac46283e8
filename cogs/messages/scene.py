"""One position for one reader, in pictures or in words. Hands, tables and lessons all show one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.tables.model import Table
from cogs.game_ui.icons import Icons
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft
from cogs.messages.text import escape, lines, numbered_name, paragraphs, seat_names
from cogs.messages.text_only import undecorated
from cogs.pictures.picture import Overlay, Picture, Ranking
from cogs.pictures.theme import SEAT_MARKERS
from games.base import View
from games.words import cached_by_language, current_language, in_language, listed, tr

ALT_LENGTH, _SHORT_NAME = 1024, 18


class Scene(NamedTuple):
    ui: GameUI[View]
    view: View
    overlay: Overlay
    icons: Icons | None  # This is None for text only, which has no emoji and no pictures.

    @classmethod
    def at(cls, table: Table, view: View, uis: GameUIs, text_only: bool = False) -> "Scene":
        names = tuple(seat_names(table.seats))
        return cls(uis[table.game], view, Overlay(names), None if text_only else uis.icons)

    def with_short_names(self) -> "Scene":
        """Shorten the names, for text that must share a phone's screen with the pictures."""
        names = (
            n if len(n) <= _SHORT_NAME else f"{n[: _SHORT_NAME - 2].rstrip()}…"
            for n in self.overlay.names
        )
        return self._replace(overlay=self.overlay._replace(names=tuple(names)))

    @property
    def text_only(self) -> bool:
        return self.icons is None

    @property
    def who(self) -> list[str]:
        """Each seat's name, for Discord's markup, behind its marker if there are pictures."""
        if self.text_only:
            return _disambiguated([escape(name) for name in self.overlay.names])
        names = zip(SEAT_MARKERS, self.overlay.names, strict=False)
        return [f"{marker} {escape(name)}" for marker, name in names]

    def position_text(self) -> str:
        return _position(self.ui, self.view, self.who, self.icons)

    def hand_text(self) -> str:
        return self.ui.hand_text(self.view, self.icons)

    def board_picture(self) -> Picture:
        draw = partial(self.ui.pictures.board, self.view, self.overlay)
        return self._picture(
            "board.png", tr("The table. {position}", position=self._alt_text()), draw
        )

    def closing_picture(self, winners: tuple[int, ...], ranking: Ranking = ()) -> Picture:
        alt = tr(
            "The end of the game: a crown for {names}. {position}",
            names=listed(self.overlay.names[seat] for seat in winners),
            position=self._alt_text(),
        )
        draw = partial(self.ui.pictures.closing, self.view, winners, self.overlay, ranking)
        return self._picture("closing.png", alt, draw)

    def hand_picture(self, owner: tuple[int, int] | None = None) -> Picture:
        alt = tr("Your hand. {cards}", cards=_without_markup(self.ui.hand_text(self.view, None)))
        draw = partial(self.ui.pictures.hand, self.view, self.overlay)
        shows = self.ui.hand_shows(self.view), self.overlay
        return replace(self._picture("hand.png", alt, draw), owner=owner, shows=shows)

    def _alt_text(self) -> str:
        return _position_alt(self.ui, self.view, self.overlay.names)

    def _picture(self, filename: str, alt: str, draw: partial[bytes]) -> Picture:
        public = self.view.seat is None and not (self.overlay.picked or self.overlay.marks)
        return Picture(filename, alt[:ALT_LENGTH], draw, public)


@cached_by_language(1024)  # The table and every hand show the same board when a turn ends.
def _position_alt(ui: GameUI[View], view: View, names: tuple[str, ...]) -> str:
    return _without_markup(_position(ui, view, _disambiguated(names), None))


def _position(ui: GameUI[View], view: View, who: Sequence[str], icons: Icons | None) -> str:
    seats = (f"**{name}** · {ui.seat_text(view, seat)}" for seat, name in enumerate(who))
    return paragraphs(ui.board_text(view, who, icons), lines(*seats))


def _disambiguated(names: Sequence[str]) -> list[str]:
    return [
        name if names.count(name) == 1 else numbered_name(name, seat + 1)
        for seat, name in enumerate(names)
    ]


def _without_markup(text: str) -> str:
    parts = (line.removesuffix(".") for line in text.replace("**", "").splitlines() if line)
    return ". ".join(parts) + "."


def shown(
    scene: Scene, pictured: Callable[[Scene], Draft], worded: Callable[[Scene], Draft]
) -> Draft:
    """Draft the message as its reader prefers it. One with pictures can fall back on words."""
    language, bare = current_language(), scene._replace(icons=None)

    def in_words() -> Draft:
        with in_language(language):
            return undecorated(worded(bare), bare.who)

    return in_words() if scene.text_only else replace(pictured(scene), without_pictures=in_words)
