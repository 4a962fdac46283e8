"""The lobby's buttons, and the host's private **Manage** panel."""

from dataclasses import dataclass
from functools import partial
from typing import cast

from discord import ButtonStyle

from bot.errors import RefusalError, UnknownButtonError
from bot.servers.store import GuildStore, MemberStore
from bot.tables import lobby, play, presence
from bot.tables.model import Table
from bot.tables.parts import Invitation, Pace, Terms
from bot.tables.service import Change
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.core.roster import Roster
from cogs.core.server_rules import require_server_hints
from cogs.messages.draft import Draft, Row, address, button, numbered, option, select
from cogs.messages.levels import LEVEL_NUMBERS, level_rows
from cogs.messages.nameless import shows_names
from cogs.messages.text import lines, plain, seat_name
from cogs.tables.board import PACE_NUMBERS, PACES, invited_names, terms_text
from games.computers import LEVELS
from games.words import tr


@dataclass(eq=False)
class Lobby(TableCog):
    guilds: GuildStore
    roster: Roster
    access: Access

    @pressed("join")
    async def join(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        seat = await self.roster.sign_up(answer)
        if table.options.challenge:  # Accepting it deals the game.
            await self._require_all_can_view(answer, table)

        async def join() -> Table:
            joined = await self.tables.join(table_id, seat)
            as_shown = lobby.terms(joined).rated == lobby.terms(table).rated
            accepted = joined.options.challenge and as_shown and not lobby.unconfirmed(joined)
            return await self.tables.start(table_id, answer.user_id) if accepted else joined

        table = await self.presenter.respond(answer, table, join)
        await self.presenter.offer_hand(answer, table)

    @pressed("decline")
    async def decline(self, answer: Answer, table_id: int) -> None:
        await self._rearrange(answer, table_id, answer.does(lobby.decline))

    @pressed("leave")
    async def leave(self, answer: Answer, table_id: int) -> None:
        await self._rearrange(answer, table_id, answer.does(presence.leave_lobby))

    @pressed("confirm")
    async def confirm(self, answer: Answer, table_id: int, rated: int, pace: int) -> None:
        seen = Terms(bool(rated), numbered(PACE_NUMBERS, pace))
        await self._rearrange(answer, table_id, lambda t, _: lobby.confirm(t, answer.user_id, seen))

    async def _rearrange(self, answer: Answer, table_id: int, change: Change) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self.presenter.respond(answer, table, lambda: self.tables.rearrange(table_id, change))

    @pressed("start")
    async def start(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self._require_all_can_view(answer, table)
        table = await self.presenter.respond(
            answer, table, lambda: self.tables.start(table_id, answer.user_id)
        )
        await self.presenter.offer_hand(answer, table)

    async def _require_all_can_view(self, answer: Answer, table: Table) -> None:
        """Someone who has lost sight of the channel since they joined loses their seat."""
        if table.venue.ladder is None or table.status != "lobby":
            return
        others = {*table.user_ids} - {answer.user_id}
        outsiders = await self.access.outsiders(table.venue.ladder, table.venue.audience_id, others)
        for user_id in outsiders:
            await self.tables.rearrange(table.id, partial(_turn_away, user_id))
        if outsiders:
            raise RefusalError(
                tr(
                    "A player can no longer view this channel, and has lost their seat. "
                    "Nothing was dealt."
                )
            )

    @pressed("hints")
    async def hints(self, answer: Answer, table_id: int, allowed: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        if allowed:
            await require_server_hints(self.guilds, table)
        await self.presenter.change(
            answer, table, lambda t, _: play.allow_hints(t, answer.user_id, bool(allowed))
        )

    @pressed("computer")
    async def choose_level(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        # This only refuses early, before a level is asked for.
        lobby.add_computer(table, answer.user_id, "easy", 0)
        text = tr(
            "**Beginner** suits a first game. **Medium** plays soundly. **Hard** thinks ahead and "
            "remembers what it has seen. None of them can see your cards."
        )
        await answer.private(Draft(text, rows=level_rows(partial(address, "level", table_id))))

    @pressed("level", private=True)
    async def add_computer(self, answer: Answer, table_id: int, level: int) -> None:
        chosen = numbered(LEVEL_NUMBERS, level)
        await self.finder.pressed(answer, table_id)
        table = await self.tables.change(table_id, answer.does(lobby.add_computer, chosen))
        name = seat_name(table, len(table.seats) - 1)
        await answer.update(Draft(tr("{name} has a seat. Tap **Start** when ready.", name=name)))

    @pressed("no-computer")
    async def remove_computer(self, answer: Answer, table_id: int) -> None:
        await self.change_pressed(answer, table_id, answer.does(lobby.remove_computer))

    @pressed("manage")
    async def open_panel(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        lobby.require_manager(table, answer.user_id)
        await answer.private(_panel(table))

    async def _manage(self, answer: Answer, table_id: int, change: Change) -> None:
        answer.require_private()
        await self.finder.pressed(answer, table_id)
        await answer.update(_panel(await self.tables.rearrange(table_id, change)))

    @pressed("invite")
    async def invite(self, answer: Answer, table_id: int) -> None:
        people = _chosen_people(answer)
        await require_invitable(
            self.roster.members, answer.venue.ruled_by, [each.user_id for each in people]
        )
        await self._manage(answer, table_id, answer.does(lobby.invite, people))

    @pressed("remove")
    async def remove(self, answer: Answer, table_id: int) -> None:
        value = answer.one_chosen()
        level = next((level for level in LEVELS if value.partition(" ")[0] == level), None)
        if level is None and not value.isdecimal():
            raise UnknownButtonError
        whom = level or int(value)
        await self._manage(answer, table_id, answer.does(lobby.remove, whom))

    @pressed("pace")
    async def pace(self, answer: Answer, table_id: int) -> None:
        pace = cast(Pace, answer.one_chosen(PACES))
        await self._manage(answer, table_id, answer.does(lobby.set_pace, pace))

    @pressed("lock")
    async def lock(self, answer: Answer, table_id: int, locked: int) -> None:
        await self._manage(answer, table_id, answer.does(lobby.lock, bool(locked)))

    @pressed("close-lobby")
    async def close(self, answer: Answer, table_id: int) -> None:
        await self._manage(answer, table_id, answer.does(lobby.close_lobby))


async def require_invitable(members: MemberStore, table_guild: int | None, ids: list[int]) -> None:
    if barred := await members.barred_among(table_guild, ids):
        raise RefusalError(
            tr("{mention} is barred from playing in this server.", mention=f"<@{barred[0]}>")
        )


def _chosen_people(answer: Answer) -> list[Invitation]:
    """Return the people picked in a menu of users. Discord describes them with the press."""
    resolved, people = answer.data.get("resolved", {}), []
    for value in answer.chosen:
        user = resolved.get("users", {}).get(value)
        member = resolved.get("members", {}).get(value)
        if user is None:
            raise UnknownButtonError
        if user.get("bot") or (member is None and answer.venue.ruled_by is not None):
            raise RefusalError(tr("Only people who are here can be invited, so nobody was."))
        name = (member or {}).get("nick") or user.get("global_name") or ""
        handle = user["username"]
        people.append(Invitation(int(value), plain(name) or plain(handle), 0, handle))
    return people


def _turn_away(user_id: int, table: Table, now: float) -> Table:
    return presence.turn_away(table, user_id, now)


@shows_names
def _panel(table: Table) -> Draft:
    if not table.is_open:
        return Draft(tr("The lobby is closed."))
    locked, rows = table.options.locked, list[Row]()
    if (free := lobby.free_seats(table)) > 0:
        menu = {"type": 5, "custom_id": address("invite", table.id), "max_values": free}
        rows.append([{**menu, "placeholder": tr("Invite people"), "min_values": 1}])
    removable = [
        option(seat_name(table, index), str(seat.user_id or f"{seat.level} {index}"))
        for index, seat in enumerate(table.seats)
        if index != table.host
    ]
    removable += (
        option(tr("{name} (invited)", name=name), str(each.user_id))
        for each, name in zip(lobby.awaited(table), invited_names(table), strict=True)
    )
    if removable:
        rows.append(select(address("remove", table.id), tr("Remove someone"), removable))
    current = lobby.terms(table).pace
    paces = [option(tr(name), pace, chosen=pace == current) for pace, name in PACES.items()]
    switches = [
        button(
            tr("Unlock") if locked else tr("Lock to those invited"),
            address("lock", table.id, int(not locked)),
        ),
        button(tr("Close the lobby"), address("close-lobby", table.id), ButtonStyle.danger),
    ]
    text = lines(
        terms_text(table),
        tr("Only those invited can join.") if locked else tr("Anyone can join."),
        tr("Someone you remove can't come back, unless you invite them."),
    )
    return Draft(text, rows=[*rows, select(address("pace", table.id), tr("Pace"), paces), switches])
