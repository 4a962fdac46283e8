"""The public post that ends a tournament."""

from functools import partial

from bot.tournaments import scores
from bot.tournaments.model import Tournament
from cogs.game_ui.ui import GameUI
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button
from cogs.messages.text import escape, lines
from cogs.pictures.picture import Picture
from cogs.pictures.ranking import Line, ranking_picture
from cogs.tournaments.messages import cancelled_text, entrant_name, points_text, title
from games.base import View
from games.words import listed, tr, tr_plural

_PICTURED, _IN_WORDS = 8, 3  # more would make the picture so tall that Discord shrinks it


def end_draft(tournament: Tournament, ui: GameUI[View]) -> Draft:
    name = title(tournament.name, ui.rules.name)
    if tournament.status == "cancelled":
        return Draft(embeds=[Embed(text=lines(f"**{name}**", cancelled_text(tournament)))])
    champions, standings = scores.champions(tournament), scores.standings(tournament)
    user_ids = [tournament.entrants[each].seat.user_id for each in champions]
    news = tr("The tournament is over, with no champion.")
    if champions:
        news = "🏆 " + tr_plural(
            "{names} is the champion!",
            "{names} share the title!",
            len(champions),
            names=listed(f"<@{each}>" if each else tr("A former player") for each in user_ids),
        )
    rows = [
        Line(
            place,
            entrant_name(tournament, entrant),
            tournament.entrants[entrant].seat.handle,
            points_text(points),
            points_text(opponents),
            entrant in champions,
        )
        for place, entrant, points, opponents in standings[:_PICTURED]
    ]
    text = lines(
        f"**{name}**",
        tr("It ended early, as too few players were left.")
        if len(tournament.rounds) != tournament.length
        else "",
        *(f"**{row.place}.** {escape(row.name)} · **{row.score}**" for row in rows[:_IN_WORDS]),
    )
    rest = len(standings) - len(rows)
    footer = tr_plural("and {count} more player", "and {count} more players", rest) if rest else ""
    heading = tr("{game} · final standings", game=ui.rules.name)
    draw = partial(ranking_picture, heading, (tr("Points"), tr("Tie-break")), rows, footer)
    alt = tr("The final standings: {names}.", names=listed(row.name for row in rows))
    embed = Embed(text=text, colour=ui.colour, picture=Picture("standings.png", alt, draw))
    more = button(tr("Full standings"), address("cup-page", tournament.id, 0))
    return Draft(news, [embed], [[more]], mentions=[each for each in user_ids if each])
