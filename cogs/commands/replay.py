"""Looking back at a finished game: its record, and stepping through it."""

import asyncio
import json
from functools import partial

from discord import app_commands

from bot.errors import RefusalError
from bot.tables.model import Table
from cogs.game_ui.prompt import Icons
from cogs.games.registry import FACES
from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, answered, pressed
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button
from cogs.messages.summary import board_alt, verdict
from cogs.messages.text import lines, names, paragraphs, place
from cogs.pictures.picture import Picture
from games.match import Match
from games.records import write_record


class Replay(Cog):
    @app_commands.command(description="Download the record of your last finished game here")
    @answered
    async def record(self, answer: Answer) -> None:
        table, match = await self.last_finished(answer)
        about = {"players": [seat.name for seat in table.seats]}
        forfeit = {"won_by_forfeit": list(table.winners)} if table.ending == "forfeit" else {}
        content = json.dumps({**write_record(match), **about, **forfeit}).encode()
        text = f"Your last game of {place(table)}. `birdtable replay` tells it in words."
        await answer.private(Draft(text, file=(f"{table.game}-{table.id}.json", content)))

    @pressed("replay")
    async def open_replay(self, answer: Answer, table_id: int) -> None:
        await answer.private(await self._page(answer, table_id, 0))

    @pressed("replay-at")
    async def step(self, answer: Answer, table_id: int, turn: int, _: int) -> None:
        self.require_private(answer)
        await answer.update(await self._page(answer, table_id, turn))

    @pressed("replay-ask")
    async def ask_turn(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        await answer.ask(
            address("replay-to", table_id), "Go to a turn", f"Turn, 0 to {table.turns}"
        )

    @pressed("replay-to")
    async def jump(self, answer: Answer, table_id: int) -> None:
        self.require_private(answer)
        if not answer.typed.strip().isdecimal():
            raise RefusalError("A turn is a whole number, such as 12. Tap **Go to turn** again.")
        await answer.update(await self._page(answer, table_id, int(answer.typed)))

    async def _page(self, answer: Answer, table_id: int, turn: int) -> Draft:
        table = await self.presenter.table_pressed(answer, table_id)
        if table.status != "finished" or table.match is None:
            raise RefusalError("A game can be replayed only once it has finished.")
        turns = await asyncio.to_thread(table.match.turn_ends)
        seat = table.seat_of(answer.user_id)
        return _replay_draft(table, turns, min(turn, len(turns) - 1), seat, self.desk.icons)


def _replay_draft(
    table: Table, turns: list[Match], turn: int, seat: int | None, icons: Icons
) -> Draft:
    """Those who played see every hand. Anyone else sees what the table showed."""
    face, who, match, last = FACES[table.game], names(table), turns[turn], len(turns) - 1
    view = match.view(None)
    events = match.events[len(turns[turn - 1].events) :] if turn else ()
    told = [match.game.narrate(e, who) for e in events if e.seen_by(None) or e.seen_by(seat)]
    ending = f"🏆 **{verdict(table, match, who)}**" if turn == last else ""
    seats = (f"**{name}** · {face.seat_text(view, index)}" for index, name in enumerate(who))
    hands = [
        (f"Player {index + 1}'s hand", lines(name, face.hand_text(match.view(index), {})))
        for index, name in enumerate(who)
        if seat is not None
    ]
    embed = Embed(
        title=f"{table.rules.name} replay · " + (f"turn {turn} of {last}" if turn else "the deal"),
        text=paragraphs(
            lines(table.rules.house_rules(len(who), {"hands": table.options.hands}), *told, ending),
            face.board_text(view, icons),
            lines(*seats),
        ),
        colour=face.colour,
        fields=hands,
        picture=Picture(
            "board.png", board_alt(table.game, view), partial(face.pictures.board, view)
        ),
    )
    steps = (
        ("First", "⏮️", 0),
        ("Previous", "◀️", turn - 1),
        ("Next", "▶️", turn + 1),
        ("Last", "⏭️", last),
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
    jump = button("Go to turn", address("replay-ask", table.id))
    return Draft(embeds=[embed], rows=[row[1:3], [row[0], jump, row[3]]])
