"""How a feature has its say in a moderator's ruling, from which the moderator might gain."""

from typing import NamedTuple, Protocol


class Ruling(NamedTuple):
    guild_id: int
    moderator: int
    user_id: int | None = None  # This person is being barred or removed.
    table_id: int | None = None  # This game is being voided or stopped.


class Rulings(Protocol):
    async def require_may_stop(self, ruling: Ruling) -> None:
        """Refuse if the moderator has a stake in the game, though they may have no seat."""

    async def require_may_void(self, ruling: Ruling) -> None:
        """Refuse if something that was worked out from the result could no longer follow it."""

    async def warning(self, ruling: Ruling) -> str:
        """Say what it would cost the moderator, who must then agree to it. Usually it is free."""

    async def apply(self, ruling: Ruling) -> None:
        """This comes before the ruling itself is stored, and may come twice."""
