"""The schema as it now stands. Changing it takes a new migration and a new test fixture."""

import sqlalchemy as sa

REVISIONS = ("1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13")
COMPUTER = 0  # A computer's result has this in place of a user's id.

metadata = sa.MetaData()
# On SQLite only INTEGER makes a key the row's own id, and it is 64 bits wide there.
Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _partial(name: str, column: sa.Column[float]) -> sa.Index:
    """The migrations make it partial on PostgreSQL too. Saying so here would load that dialect."""
    return sa.Index(name, column, sqlite_where=column.is_not(None))


def _flag(name: str, default: bool = False) -> sa.Column[bool]:
    unless_set = sa.true() if default else sa.false()
    return sa.Column(name, sa.Boolean, nullable=False, server_default=unless_set)


tables = sa.Table(
    "tables",
    metadata,
    sa.Column("id", Id, primary_key=True, autoincrement=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("guild_id", Id),
    sa.Column("channel_id", Id, nullable=False),
    sa.Column("open_channel_id", Id),  # This is null once closed, so that the channel is free.
    sa.Column("due_at", sa.Double),
    sa.Column("publish_at", sa.Double),
    sa.Column("closed_at", sa.Double),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("posts", sa.Text, nullable=False),
    sa.Column("record", sa.Text),
    sa.Index("tables_open_channel", "open_channel_id", unique=True),
    sa.Index("tables_guild", "guild_id", "open_channel_id"),
)
_partial("tables_due", tables.c.due_at)
_partial("tables_publish", tables.c.publish_at)
_partial("tables_closed", tables.c.closed_at)

seats = sa.Table(
    "seats",
    metadata,
    sa.Column("table_id", Id, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("active", sa.Boolean, nullable=False),  # The table is open, and they have not left.
    _flag("seated", True),  # This is false for someone who is only named, such as an invitee.
    sa.Index("seats_user", "user_id", "active", "table_id"),
)

people = sa.Table(
    "people",
    metadata,
    sa.Column("user_id", Id, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("by_dm", sa.Boolean, nullable=False),
    sa.Column("text_only", sa.Boolean, nullable=False),
    sa.Column("dm_channel_id", Id),
    sa.Column("seen_at", sa.Double, nullable=False),
    # They were last answered in this language.
    sa.Column("language", sa.Text, nullable=False, server_default="en"),
    sa.Column("chosen_language", sa.Text),
)

members = sa.Table(
    "members",
    metadata,
    sa.Column("guild_id", Id, primary_key=True),
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, server_default=""),
    sa.Column("handle", sa.Text, nullable=False, server_default=""),
    _flag("present", True),
    sa.Column("checked_at", sa.Double),  # Discord was last asked about them at this time.
    _flag("barred"),
    _flag("plays_daily"),  # They have used `/daily` in this server, and so are on its board.
    sa.Index("members_user", "user_id"),
)

marks = sa.Table(
    "marks",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("expires_at", sa.Double, nullable=False),
)

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

guilds = sa.Table(
    "guilds",
    metadata,
    sa.Column("id", Id, primary_key=True, autoincrement=False),
    sa.Column("settings", sa.Text, nullable=False),
    sa.Column("left_at", sa.Double),
)

results = sa.Table(
    "results",
    metadata,
    sa.Column("id", Id, primary_key=True),  # Ratings were worked out in the order of these ids.
    sa.Column("table_id", Id, nullable=False),
    sa.Column("seat", sa.Integer, nullable=False),
    sa.Column("user_id", Id, nullable=False),  # A forgotten person's id is negative.
    sa.Column("guild_id", Id),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("place", sa.Integer, nullable=False),
    sa.Column("level", sa.Text),  # For a person, this is that of the strongest computer there.
    sa.Column("season", sa.Integer),  # An unrated game has no season and no rating.
    sa.Column("rating", sa.Integer),
    _flag("gone"),  # The player left, or was away at the end.
    _flag("early"),  # The game was too short for anyone to gain from it.
    _flag("tournament"),
    _flag("voided"),
    sa.Column("ended_at", sa.Double),
    sa.Column("audience_id", Id),  # In a server, only this channel's viewers may see who played.
    _flag("unaided"),  # The player took no hint, and made every move themselves.
    _flag("anonymous"),  # The players did not know who the others were.
    sa.Index("results_once", "table_id", "seat", unique=True),
    sa.Index("results_user", "user_id", "game", "guild_id", "id", "place", "level"),
    sa.Index("results_history", "user_id", "id", "table_id", "place", "voided", "anonymous"),
    sa.Index("results_guild", "guild_id"),
)

ratings = sa.Table(
    "ratings",
    metadata,
    sa.Column("guild_id", Id, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("season", sa.Integer, primary_key=True),
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("mu", sa.Double, nullable=False),
    sa.Column("sigma", sa.Double, nullable=False),
    sa.Column("games", sa.Integer, nullable=False),
    sa.Index("ratings_user", "user_id"),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("subject", Id, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("requests", sa.Integer, nullable=False),  # Counting keeps a request made in mid-run.
    sa.Index("jobs_once", "kind", "subject", unique=True),
    sa.Index("jobs_due", "due_at"),
)

tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("id", Id, primary_key=True, autoincrement=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("guild_id", Id, nullable=False),
    sa.Column("channel_id", Id, nullable=False),
    sa.Column("open_channel_id", Id),  # This is null once the tournament is over.
    sa.Column("closed_at", sa.Double),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("posts", sa.Text, nullable=False, server_default="{}"),
    sa.Column("publish_at", sa.Double),
    sa.Column("kind", sa.Text, nullable=False, server_default="single"),
    sa.Index("tournaments_open_channel", "open_channel_id", "kind", unique=True),
    sa.Index("tournaments_guild", "guild_id"),
)
_partial("tournaments_publish", tournaments.c.publish_at)

entrants = sa.Table(  # Erasing a person finds their tournaments through this table.
    "entrants",
    metadata,
    sa.Column(
        "tournament_id", Id, sa.ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("user_id", Id, primary_key=True),
    sa.Index("entrants_user", "user_id"),
)

titles = sa.Table(  # A title is kept after its tournament has been pruned.
    "titles",
    metadata,
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("tournament_id", Id, primary_key=True),
    sa.Column("guild_id", Id, nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("won_at", sa.Double, nullable=False),
    sa.Column("channel_id", Id),  # Only this channel's viewers may see the tournament's name.
)

night_scores = sa.Table(  # These are each person's points on each weekly night.
    "night_scores",
    metadata,
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("tournament_id", Id, primary_key=True),
    sa.Column("guild_id", Id, nullable=False),
    sa.Column("channel_id", Id, nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("season", sa.Integer, nullable=False),
    sa.Column("points", sa.Double, nullable=False),
    sa.Index("night_scores_channel", "channel_id", "season"),
)

podiums = sa.Table(  # A season that has ended stays here until its podium is posted.
    "podiums",
    metadata,
    sa.Column("guild_id", Id, primary_key=True),
    sa.Column("season", sa.Integer, primary_key=True),
    sa.Column("channel_id", Id, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("ended_at", sa.Double, nullable=False),
)

daily_deals = sa.Table(
    "daily_deals",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True),  # Days count from 1970, in UTC.
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("secret", sa.Text, nullable=False),
    sa.Column("record", sa.Text, nullable=False),  # The record holds the deal, and no moves.
    sa.Column("par_won", sa.Boolean, nullable=False),
    sa.Column("par_points", sa.Integer, nullable=False),
)

daily_attempts = sa.Table(
    "daily_attempts",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("user_id", Id, primary_key=True),  # A forgotten person's id is negative.
    sa.Column("table_id", Id),
    *(
        sa.Column(name, sa.Integer, nullable=False, server_default="0")
        for name in ("outcome", "points", "streak", "win_streak")
    ),
    sa.ForeignKeyConstraint(
        ["day", "game"], ["daily_deals.day", "daily_deals.game"], ondelete="CASCADE"
    ),
    sa.Index("daily_board", "day", "game", "outcome", "points", "user_id"),
    sa.Index("daily_user", "user_id", "game", "day"),
)

daily_shares = sa.Table(  # A result is shared once in each chat.
    "daily_shares",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("channel_id", Id, primary_key=True),
    sa.ForeignKeyConstraint(
        ["day", "game", "user_id"],
        ["daily_attempts.day", "daily_attempts.game", "daily_attempts.user_id"],
        ondelete="CASCADE",
    ),
)

requests = sa.Table(  # Each is one person's request for opponents.
    "requests",
    metadata,
    sa.Column("id", Id, primary_key=True, autoincrement=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("user_id", Id, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),  # Blocks name its owner by this.
    sa.Column("guild_id", Id),
    sa.Column(
        "pool", sa.Text
    ),  # This names the game that it asks for, and is null unless it waits.
    sa.Column("anywhere", sa.Boolean, nullable=False),
    sa.Column("rating", sa.Integer, nullable=False),
    sa.Column("match_id", Id),
    sa.Column("closed_at", sa.Double),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("posts", sa.Text, nullable=False, server_default="{}"),
    sa.Column("publish_at", sa.Double),
    sa.Index("requests_user", "user_id"),
    sa.Index("requests_guild", "guild_id", "pool", "rating", "id"),
    sa.Index("requests_anywhere", "pool", "anywhere", "id"),
    sa.Index("requests_match", "match_id"),
)
_partial("requests_publish", requests.c.publish_at)

blocks = sa.Table(  # Each is made in a game, against one of its seats.
    "blocks",
    metadata,
    sa.Column("user_id", Id, primary_key=True),
    sa.Column("table_id", Id, primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True),
    sa.Column("takeovers", sa.Integer, primary_key=True),  # The seat had changed hands this often.
    sa.Column("digest", sa.Text, nullable=False),  # This stands for whoever is blocked.
    sa.Column("name", sa.Text, nullable=False),  # They played under this name.
    sa.Column("of_stranger", sa.Boolean, nullable=False),
    sa.Column("blocked_at", sa.Double, nullable=False),
    sa.Index("blocks_digest", "digest", "user_id"),
)

incidents = sa.Table(  # Matchmaking limits how often a person may cause each kind.
    "incidents",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("happened_at", sa.Double, primary_key=True),
    sa.Column("guild_id", Id),
    sa.Index("incidents_guild", "guild_id"),
)
