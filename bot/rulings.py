"""How a feature learns of a moderator's bar or void, which may concern the moderator's own game."""

from typing import NamedTuple, Protocol


class Ruling(NamedTuple):
    guild_id: int
    moderator: int
    user_id: int | None = None  # This person is being barred or removed.
    table_id: int | None = None  # This game is being voided.


class Rulings(Protocol):
    async def warning(self, ruling: Ruling) -> str:
        """Say what it would cost the moderator, who must then agree to it. Usually it is free."""

    async def apply(self, ruling: Ruling) -> None:
        """This comes before the ruling itself is stored, and may come twice."""
