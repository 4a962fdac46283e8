"""What a moderator's bar or void does to events, and what it costs one who plays in them."""

from dataclasses import dataclass, replace
from functools import partial

from bot.errors import RefusalError
from bot.rulings import Ruling, Rulings
from bot.tournaments.model import GameId, Tournament
from bot.tournaments.store import TournamentStore
from games.words import tr


def _game_of(tournament: Tournament, ruling: Ruling) -> GameId | None:
    """Return the game that is ruled on, unless it is void or the event ended without it."""
    for game, pairing in tournament.games():
        counts = not pairing.voided and (tournament.is_open or pairing.points is not None)
        if ruling.table_id and pairing.table_id == ruling.table_id and counts:
            return game
    return None


def _is_against_a_rival(tournament: Tournament, ruling: Ruling) -> bool:
    own = tournament.entrant_of(ruling.moderator)
    if ruling.table_id is None:
        rival = tournament.entrant_of(ruling.user_id or 0)
        if tournament.status != "playing" or rival is None or rival == own:
            return False
        return rival in tournament.field and not tournament.entrants[rival].is_expelled
    if (game := _game_of(tournament, ruling)) is None:
        return False
    pairing = tournament.pairing(game)
    scored = dict(zip(pairing.players, pairing.points or (), strict=False))
    won = own in scored and scored[own] == 2 * (len(scored) - 1)
    return not won and (tournament.status != "cancelled" or tournament.kind == "weekly")


def costs_the_title(tournament: Tournament, ruling: Ruling) -> bool:
    """Whether the moderator could still win, and so must be asked before they give that up."""
    own = tournament.entrant_of(ruling.moderator)
    if own is None or own not in tournament.field or not _is_against_a_rival(tournament, ruling):
        return False
    return tournament.entrants[own].may_win


def ruled(tournament: Tournament, ruling: Ruling) -> Tournament:
    """Take the title from the moderator if they must give it up, and void the game, if any."""
    if costs_the_title(tournament, ruling):
        own = tournament.entrant_of(ruling.moderator)
        tournament = tournament.with_entrant(own or 0, gave_up_title=True)
    if tournament.is_open and _is_against_a_rival(tournament, ruling):  # They may yet enter.
        tournament = replace(tournament, rulers=tournament.rulers.adding(ruling.moderator))
    if game := _game_of(tournament, ruling):
        tournament = replace(tournament.with_pairing(game, voided=True), announced_places=())
    return tournament


def title_warning() -> str:
    return tr(
        "You are playing in an event that this affects. If you go on, you give up any title "
        "and any season points from it, and everyone is told so."
    )


@dataclass(frozen=True)
class TournamentRulings(Rulings):
    store: TournamentStore

    async def _concerned(self, ruling: Ruling) -> list[Tournament]:
        if ruling.table_id is None:
            return await self.store.open_in_guild(ruling.guild_id)
        return await self.store.with_game(ruling.guild_id, ruling.table_id)

    async def require_may_stop(self, ruling: Ruling) -> None:
        for each in await self._concerned(ruling):
            if each.is_open and each.entrant_of(ruling.moderator) in each.field:
                raise RefusalError(
                    tr(
                        "You play in that event, so you can't stop its games. "
                        "Ask another moderator."
                    )
                )

    async def require_may_void(self, ruling: Ruling) -> None:
        # If the table has outlasted its event, the event had ended without counting that game.
        if await self.store.is_pruned_game(ruling.table_id) and not await self._concerned(ruling):
            raise RefusalError(
                tr(
                    "That game's event is too old for me to keep, so I can't correct its "
                    "standings. The result stands, but you can still bar a player."
                )
            )

    async def warning(self, ruling: Ruling) -> str:
        costly = any(costs_the_title(each, ruling) for each in await self._concerned(ruling))
        return title_warning() if costly else ""

    async def apply(self, ruling: Ruling) -> None:
        for each in await self._concerned(ruling):
            await self.store.change(each.id, partial(ruled, ruling=ruling))
