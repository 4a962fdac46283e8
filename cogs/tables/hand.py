"""A player's private panel: the news, the board, their cards, and the controls for their turn."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from bot.tables.model import Table
from bot.tables.play import standing_plan
from cogs.game_ui.gist import Weight
from cogs.game_ui.prompt import Prompt
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import choices, look_ahead_for, prompt_for, prompt_rows, with_extras
from cogs.messages.draft import Draft, Embed, Row, address, button, fits_as_text
from cogs.messages.scene import Scene, shown
from cogs.messages.story import Story, phone_lines, story_for
from cogs.messages.text import countdown, lines, link, paragraphs, place
from cogs.pictures.picture import Mark
from cogs.tables.board import first_text, table_picture
from cogs.tables.details import details_button
from cogs.tables.policy_ui import ui_for
from cogs.tables.status import (
    as_it_stood,
    autopilot_text,
    house_rules,
    notices,
    seat_buttons,
    stakes_text,
    time_limit,
    title,
    turn_text,
)
from cogs.tables.trouble import warnings
from games.coach import explain
from games.words import listed, tr

_PANEL_ACTIONS = {"back": "unpick"}  # The action "back" belongs to the **I'm back** button.
_PHONE_LINES = 19  # This many lines fit in 850 px with the pictures. A row of buttons takes two.


class _Fullness(IntEnum):
    """How much a hand says beside its news. Details has whatever is left out."""

    ALL = 0
    WARNINGS = 1
    LEAST = 2


class HandContext(NamedTuple):
    """What a hand shows that its table does not hold."""

    following: bool = True  # While it waits, it is edited at each turn.
    next_game: bool = False  # Another table waits for this player.
    table_deleted: bool = False  # The public table keeps being deleted.
    picked: str | None = None  # The player is previewing this move, in turn or while waiting.


def hand_draft(table: Table, seat: int, uis: GameUIs, context: HandContext) -> Draft:
    own, hand = table.seats[seat], _Hand(table, seat, context)
    scene = Scene.at(table, table.require_dealt().view(seat), uis, own.text_only)
    if hand.acting:
        marks = (Mark(table.hinted_move),) if table.hinted_move else ()
        scene = scene._replace(overlay=scene.overlay._replace(picked=context.picked, marks=marks))
    elif hand.looks_ahead and context.picked:
        picked = _if_held(scene, context.picked)
        scene = scene._replace(overlay=scene.overlay._replace(picked=picked))
    draft = shown(scene, hand.pictured, hand.worded)
    if hand.dated:
        cards = scene.ui.hand_text(scene.view, None) if own.playing else ""
        return replace(draft, snapshot_of=f"{own.text_only} {scene.overlay.names} {cards}")
    return draft


def _if_held(scene: Scene, move: str) -> str | None:
    """The cards that a player looks ahead with may have gone since their hand was shown."""
    offered = look_ahead_for(scene)
    return move if offered and move in (each.move for each in choices(offered)) else None


class _Hand:
    def __init__(self, table: Table, seat: int, context: HandContext) -> None:
        self._table, self._seat, self._context = table, seat, context
        self._match = table.require_dealt()
        self._has_cards = table.is_open and table.seats[seat].presence != "left"
        self.acting = seat == table.waiting_for
        self._hinted = self.acting and bool(table.hinted_move)
        self._placing = self.acting and bool(context.picked)
        self._begun = seat == table.to_act and (table.step > table.first_step or bool(table.hint))
        self._has_headline = self.acting and not self._begun
        # Against computers alone, the wait is too short to use.
        waits = table.is_open and seat != table.to_act and not table.solo
        self.looks_ahead = waits and table.seats[seat].playing
        self.dated = table.is_open and not self.acting and not context.following

    def _prompt(self, scene: Scene) -> Prompt | None:
        if self.acting:
            return prompt_for(scene)
        return look_ahead_for(scene) if self.looks_ahead else None

    def pictured(self, scene: Scene) -> Draft:
        """The pictures stand for the position, so the words keep to what is new."""
        prompt, words = self._prompt(scene), scene.with_short_names()
        rows, where = self._rows(scene, prompt), ui_for(self._table.policy).hand_place(self._table)
        for fullness in _Fullness:
            content, status = self._content(words, where, fullness), self._status(words, fullness)
            question = self._question(prompt, fullness)
            room = _PHONE_LINES - 2 * len(rows) - phone_lines(content)
            room -= phone_lines(lines(status, question))
            news = self._news(words, prompt, room, self._has_headline and not fullness)
            if phone_lines(news) <= room:
                break
        return Draft(content, self._embeds(scene, lines(status, news), question), rows)

    def _question(self, prompt: Prompt | None, fullness: _Fullness) -> str:
        answered_by_hint = self._hinted and not self._placing
        buttons_say_it = fullness == _Fullness.LEAST and not self._context.picked
        return "" if prompt is None or answered_by_hint or buttons_say_it else prompt.text

    def _embeds(self, scene: Scene, text: str, question: str) -> list[Embed]:
        table, colour = self._table, scene.ui.colour
        # Until the turn has begun the board is the public one, drawn once for the whole table.
        board = scene._replace(view=self._match.view(None))
        if self._begun or scene.overlay.picked:
            board = scene
        picture = table_picture(table, board)
        embeds = [Embed(title(table), text, colour, url=link(table), picture=picture)]
        if self._has_cards:
            cards = scene.hand_picture(owner=(table.id, self._seat))
            embeds.append(Embed(text=question, colour=colour, picture=cards))
        return embeds

    def worded(self, scene: Scene) -> Draft:
        """It goes as plain text, so the story and long names give way until it fits."""
        short = scene.with_short_names()
        for names, room in ((scene, math.inf), (short, 15), (short, 5), (short, 0)):
            if fits_as_text(draft := self._worded(names, room)):
                break
        return draft

    def _worded(self, scene: Scene, room: float) -> Draft:
        table, colour = self._table, scene.ui.colour
        prompt = self._prompt(scene)
        status = lines(self._status(scene), house_rules(table))
        story = "" if self._placing else self._story(scene).told(room)
        text = paragraphs(status, story, scene.position_text())
        embeds = [Embed(title(table), text, colour, url=link(table))]
        if self._has_cards:
            embeds.insert(0, Embed(tr("Your hand"), scene.hand_text(), colour))
        if prompt:
            text = paragraphs(prompt.so_far, " ".join(self._hint(scene)), prompt.text)
            embeds.append(Embed(text=text, colour=colour))
        return Draft(self._content(scene, place(table)), embeds, self._rows(scene, prompt))

    def _content(self, scene: Scene, where: str, fullness: _Fullness = _Fullness.ALL) -> str:
        """Return the first lines, which a notification shows. They hold only public news."""
        # A notification has no picture for a seat's marker to match.
        table, who = self._table, scene._replace(icons=None).who
        news = self._match.headline(who) if self._has_headline and not fullness else ""
        warns = self._has_cards and fullness < _Fullness.LEAST
        trouble = warnings(table, self._context.table_deleted) if warns else ""
        where = ui_for(table.policy).hand_heading(table, self._seat, where)
        return lines(f"{_standing(table, self._seat, who)} · {where}", news, trouble)

    def _clock(self, scene: Scene) -> str:
        table = self._table
        if self.dated:
            return as_it_stood(table)
        if not self.acting or scene.text_only:
            return turn_text(table, scene.who)
        if table.clock.deadline is None:
            return ""
        return tr("time runs out {when}", when=countdown(table.clock.deadline))

    def _status(self, scene: Scene, fullness: _Fullness = _Fullness.ALL) -> str:
        table, seat = self._table, self._seat
        told, missed = notices(table, scene.who, seat), autopilot_text(table, seat)
        if fullness == _Fullness.ALL or not table.is_open:
            stakes = " · ".join(filter(None, (stakes_text(table), self._clock(scene))))
            why_first = "" if self._begun else first_text(table, scene)  # A hint needs the room.
            usual = lines(stakes, missed, told, why_first)
        elif fullness == _Fullness.LEAST and self._placing:  # They saw the rest a tap ago.
            usual = self._clock(scene)
        else:
            left_out = told or (fullness == _Fullness.LEAST and warnings(table, False))
            usual = lines(
                self._clock(scene),
                "⏰ " + tr("You missed a turn. One more may cost your seat.") if missed else "",
                "⚠️ " + tr("More in **Details**.") if left_out else "",
            )
        return ui_for(table.policy).hand_status(table, usual, told)

    def _story(self, scene: Scene) -> Story:
        by_autopilot = bool(self._table.seats[self._seat].misses)
        return story_for(scene.ui, self._match, self._seat, scene.who, by_autopilot)

    def _news(self, scene: Scene, prompt: Prompt | None, room: int, has_headline: bool) -> str:
        """Tell what has happened, and then any hint. Its last reason gives way to weighty news."""
        so_far, hint = prompt.so_far if prompt else "", self._hint(scene)
        story = Story(()) if so_far or self._placing else self._story(scene)
        room -= phone_lines(so_far)
        if phone_lines(" ".join(hint)) > room - story.lines_for(Weight.SCORING):
            hint = hint[:2]
        advice = " ".join(hint)
        return lines(so_far, story.told(room - phone_lines(advice), has_headline), advice)

    def _hint(self, scene: Scene) -> list[str]:
        """Return the move, and then its reasons, as sentences."""
        if not (self._hinted and (move := self._table.hinted_move)):
            return []
        events = self._match.events_for(self._seat)
        why = explain(self._match.game, scene.view, events, standing_plan(self._table) or (move,))
        return [f"💡 **{scene.ui.move_in_words(move)}.**", *why]

    def _rows(self, scene: Scene, prompt: Prompt | None) -> list[Row]:
        table = self._table
        rows: list[Row] = []
        if prompt and self.acting:
            rows = prompt_rows(prompt, scene.view.legal, partial(_address, table))
        elif prompt:  # These ids hold no step, so a slow game's hand needs no edit each turn.
            rows = prompt_rows(prompt, scene.ui.looks, lambda _, at: address("look", table.id, at))
        extras: Row = []
        undo = address("undo", table.id, table.step)
        if self.acting and table.rules.undoable_moves(self._match.state):
            extras.append(button(tr("Take back"), undo, emoji="⏪"))
        elif prompt and prompt.so_far:  # Pressing this button explains why there is none.
            extras.append(button(tr("No take-back?"), undo))
        if self.acting and table.has_hints and not table.hinted_move:
            extras.append(button(tr("Hint"), address("hint", table.id, table.step), emoji="💡"))
        extras += seat_buttons(table, self._seat)
        if self._context.next_game and not self.acting:
            extras.append(button(tr("Next game"), address("next-game", table.id), emoji="⏭️"))
        extras.append(details_button(table.id))
        return with_extras(rows, ui_for(table.policy).hand_buttons(table, scene.ui, extras))


def _address(table: Table, does: str, number: int) -> str:
    return address(_PANEL_ACTIONS.get(does, does), table.id, table.step, number)


def _standing(table: Table, seat: int, who: Sequence[str]) -> str:
    presence = table.seats[seat].presence
    if table.status == "finished":
        if len(table.result.winners) > 1:
            return tr(
                "**{names} shared the win**", names=listed(who[s] for s in table.result.winners)
            )
        if seat in table.result.winners and presence == "here":
            return tr("**You won!**")
        return tr("**{name} won**", name=who[table.result.winners[0]])
    if not table.is_open:
        return tr("**The table has closed**")
    if ui_for(table.policy).ran_out_of_time(seat):
        return tr("**Your time ran out**, and the autopilot has your cards")
    if presence == "left":
        return tr("**You left**, and the autopilot has your cards")
    if presence == "away" and not table.seats[seat].misses:
        return tr("**The others played on**, so the autopilot plays until you tap **I'm back**")
    if presence == "away":
        return tr("**You missed two turns**, so the autopilot plays until you tap **I'm back**")
    if table.paused:
        return tr("**The game is paused**")
    if seat != table.to_act:
        return tr("Waiting for your turn")
    limit = time_limit(table)
    return tr("**Your turn** ({time})", time=limit) if limit else tr("**Your turn**")
