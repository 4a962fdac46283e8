"""The running table of a weekly night. Its rows outlast the nights, which are pruned."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import members, night_scores
from bot.tournaments.model import Tournament
from bot.tournaments.standings import standings

_PLACES = 6  # Sums of thirds are equal only to this many decimal places.


class SeasonLine(NamedTuple):
    place: int
    user_id: int
    name: str
    handle: str
    points: float
    nights: int


def score_rows(tournament: Tournament) -> list[dict[str, Any]]:
    """A night that is called off in play counts too, so that nobody can erase a bad one."""
    if tournament.weekly is None or not tournament.rounds:
        return []
    shared = {
        "tournament_id": tournament.id,
        "guild_id": tournament.guild_id,
        "channel_id": tournament.channel_id,
        "game": tournament.game,
        "season": tournament.weekly.season,
    }
    scored = ((tournament.entrants[each.entrant], each.points) for each in standings(tournament))
    return [
        {**shared, "user_id": entrant.seat.user_id, "points": float(points)}
        for entrant, points in scored
        if entrant.seat.user_id and entrant.may_win
    ]


async def season_table(database: Database, night: Tournament, season: int) -> list[SeasonLine]:
    """Add up that season's nights of the same game in the same channel, the best player first.

    Someone who is barred keeps their place without a name, so that a bar moves no moderator up.
    """
    scores, who = night_scores.c, members.c["user_id", "name", "handle", "barred"]
    theirs = (members.c.guild_id == scores.guild_id) & (members.c.user_id == scores.user_id)
    query = sa.select(*who, sa.func.sum(scores.points).label("points"), sa.func.count())
    query = query.join_from(night_scores, members, theirs).group_by(*who)
    same = scores.channel_id == night.channel_id, scores.game == night.game, scores.season == season
    found = await database.read(query.where(*same))
    totals, table = sorted(-round(row.points, _PLACES) for row in found), []
    for user_id, name, handle, barred, points, nights in found:
        place = 1 + totals.index(-round(points, _PLACES))
        if barred:
            name = handle = ""
        table.append(SeasonLine(place, user_id, name, handle, points, nights))
    return sorted(table)
