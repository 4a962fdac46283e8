"""Keeping someone out after they have asked to be forgotten, without keeping their id."""

import hmac
import secrets
from dataclasses import dataclass, field


def keyed_digest(key: str, user_id: int | None) -> str:
    return hmac.digest(key.encode(), f"user {user_id}".encode(), "sha256").hex()


@dataclass(frozen=True, slots=True)
class KeptOut:
    """Each lobby or tournament has its own key, so no two can be matched by their digests."""

    key: str = field(default="", repr=False)
    digests: tuple[str, ...] = ()

    def _digest(self, user_id: int | None) -> str:
        return keyed_digest(self.key, user_id)

    def __contains__(self, user_id: int | None) -> bool:
        return self._digest(user_id) in self.digests

    def adding(self, user_id: int) -> "KeptOut":
        keyed = self if self.key else KeptOut(secrets.token_hex(32))
        return KeptOut(keyed.key, (*keyed.without(user_id).digests, keyed._digest(user_id)))

    def without(self, *user_ids: int) -> "KeptOut":
        let_in = set(map(self._digest, user_ids))
        return KeptOut(self.key, tuple(each for each in self.digests if each not in let_in))
