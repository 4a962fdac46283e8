"""What one message should show."""

from dataclasses import replace
from typing import NamedTuple

from bot.publishing.posts import HandState, MessageState, StateT
from cogs.messages.draft import Draft


class DesiredMessage(NamedTuple):
    draft: Draft | None  # None means that there should be no message at all.
    # Each new key takes a new message, since an edit notifies nobody.
    notification_key: str = ""
    repost: bool = True  # If it cannot be edited, it is posted afresh.
    urgent: bool = False  # Its reader has a move to make in it, so even an edit does not wait.
    following: bool = False  # It is a hand that shows each turn as it comes.
    explains_to: int | None = None  # It is a ping that tells this seat about its closed DMs.

    @property
    def key(self) -> str:
        """The key is short, and changes whenever the message would."""
        return f"{self.draft.key} {self.notification_key}" if self.draft else "nothing"

    def is_news(self, post: MessageState) -> bool:
        return self.draft is not None and self.notification_key not in ("", post.announced)

    def can_wait(self, post: MessageState) -> bool:
        is_edit = self.draft is not None and post.message_id is not None and not self.is_news(post)
        return is_edit and not self.urgent


NO_MESSAGE = DesiredMessage(None)


def shows(post: StateT, desired: DesiredMessage) -> StateT:
    """Return the post, noting that it now shows what was desired."""
    if isinstance(post, HandState):
        return replace(post, shows=desired.key, following=desired.following)
    return replace(post, shows=desired.key)
