"""Looking back at a finished game: its record, and stepping through it."""

import asyncio
import json
from dataclasses import dataclass
from functools import partial

from discord import app_commands

from bot.errors import RefusalError
from bot.storage.people import PeopleStore
from bot.tables.model import Table
from cogs.game_ui.ui import GameUIs
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TableCog, answered, pressed
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button
from cogs.messages.scene import Scene
from cogs.messages.status import verdict
from cogs.messages.text import lines, paragraphs, place, seat_name
from cogs.messages.text_only import shown
from games.match import Match
from games.records import write_record
from games.words import tr, translatable


@dataclass(eq=False)
class Replay(TableCog):
    people: PeopleStore
    uis: GameUIs

    @app_commands.command(
        description=translatable("Download the record of your last finished game here")
    )
    @answered
    async def record(self, answer: Answer) -> None:
        table, match = await self.finder.last_finished(answer)
        about = {"players": [seat_name(table, seat) for seat in range(len(table.seats))]}
        forfeit = {"won_by_forfeit": list(table.winners)} if table.ending == "forfeit" else {}
        content = json.dumps({**write_record(match), **about, **forfeit}).encode()
        text = tr("Your last game of {place}.", place=place(table))
        await answer.private(Draft(text, file=(f"{table.game}-{table.id}.json", content)))

    @pressed("replay")
    async def open_replay(self, answer: Answer, table_id: int) -> None:
        await answer.private(await self._page(answer, table_id, 0))

    @pressed("replay-at")
    async def step(self, answer: Answer, table_id: int, turn: int, _: int) -> None:
        answer.require_private()
        await answer.update(await self._page(answer, table_id, turn))

    @pressed("replay-ask")
    async def ask_turn(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        await answer.ask(
            address("replay-to", table_id),
            tr("Go to a turn"),
            tr("Turn, 0 to {last}", last=table.turns),
        )

    @pressed("replay-to")
    async def jump(self, answer: Answer, table_id: int) -> None:
        answer.require_private()
        if not answer.typed.strip().isdecimal():
            raise RefusalError(
                tr("A turn is a whole number, such as 12. Tap **Go to turn** again.")
            )
        await answer.update(await self._page(answer, table_id, int(answer.typed)))

    async def _page(self, answer: Answer, table_id: int, turn: int) -> Draft:
        table = await self.finder.pressed(answer, table_id)
        if table.status != "finished" or table.match is None:
            raise RefusalError(tr("A game can be replayed only once it has finished."))
        turns = await asyncio.to_thread(table.match.turn_ends)
        seat = table.seat_of(answer.user_id)
        turn, text_only = min(turn, len(turns) - 1), await self.people.prefers_text(answer.user_id)
        draft = partial(_replay_draft, table, turns, turn, seat)
        return shown(Scene.at(table, turns[turn].view(None), self.uis, text_only), draft, draft)


def _replay_draft(
    table: Table, turns: list[Match], turn: int, seat: int | None, scene: Scene
) -> Draft:
    """Those who played see every hand. Anyone else sees what the table showed."""
    ui, who, match, last = scene.ui, scene.who, turns[turn], len(turns) - 1
    events = match.events[len(turns[turn - 1].events) :] if turn else ()
    told = [match.game.narrate(e, who) for e in events if e.seen_by(None) or e.seen_by(seat)]
    ending = f"🏆 **{verdict(table, who)}**" if turn == last else ""
    hands = [
        (
            tr("Player {number}'s hand", number=index + 1),
            lines(name, ui.hand_text(match.view(index), scene.icons)),
        )
        for index, name in enumerate(who)
        if seat is not None
    ]
    embed = Embed(
        title=tr(
            "{game} replay · turn {turn} of {last}", game=table.rules.name, turn=turn, last=last
        )
        if turn
        else tr("{game} replay · the deal", game=table.rules.name),
        text=paragraphs(
            lines(table.rules.house_rules(len(who), table.options.game), *told, ending),
            scene.position_text(),
        ),
        colour=ui.colour,
        fields=hands,
        picture=scene.board_picture(),
    )
    steps = (
        (tr("First"), "⏮️", 0),
        (tr("Previous"), "◀️", turn - 1),
        (tr("Next"), "▶️", turn + 1),
        (tr("Last"), "⏭️", last),
    )
    row = [
        button(
            label,
            address("replay-at", table.id, max(to, 0), order),
            emoji=emoji,
            disabled=to == turn or not 0 <= to <= last,
        )
        for order, (label, emoji, to) in enumerate(steps)
    ]
    jump = button(tr("Go to turn"), address("replay-ask", table.id))
    return Draft(embeds=[embed], rows=[row[1:3], [row[0], jump, row[3]]])
