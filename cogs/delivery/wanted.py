"""What one message should show."""

from typing import NamedTuple

from bot.tables.model import Table
from bot.tables.posts import Post, Posts, dm, panel
from cogs.delivery.transport import TOKEN_LIFE
from cogs.messages.draft import Draft

_WATCHING_FOR = 90.0


class Wanted(NamedTuple):
    draft: Draft | None  # None for no message at all
    # Each new occasion takes a new message, since an edit notifies nobody.
    occasion: str = ""
    repost: bool = True  # if it cannot be edited
    following: bool = False  # for a hand
    explains_to: int | None = None  # for a ping: the seat that it tells about closed DMs

    @property
    def key(self) -> str:
        return f"{self.draft.key} {self.occasion}" if self.draft else "nothing"

    def is_news(self, post: Post) -> bool:
        return self.draft is not None and self.occasion not in ("", post.announced)


NOTHING = Wanted(None)


def takes_dms(table: Table, posts: Posts, seat: int) -> bool:
    own = table.seats[seat]
    if not table.venue.is_shared:
        return table.venue.has_channel
    return table.venue.bot_can_post and own.by_dm and posts[dm(own.user_id or 0)].refused_at is None


def guest_takes_dms(table: Table, posts: Posts, seat: int) -> bool:
    """Whether a short DM may tell a guest of their turn. Their hand never comes that way."""
    own = table.seats[seat]
    return own.by_dm and posts[dm(own.user_id or 0)].refused_at is None


def is_watching(table: Table, posts: Posts, seat: int) -> bool:
    """Whether they tapped their panel so near the last move that they will see it change."""
    token = posts[panel(table.seats[seat].user_id or 0)].token
    return token is not None and token.expires_at - TOKEN_LIFE > table.touched_at - _WATCHING_FOR
