"""What a host may choose for a game of Astrobirdz."""

from pydantic import BaseModel, ConfigDict, Field

from games.astrobirdz.state import MAX_HANDS
from games.words import translatable


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    hands: int = Field(
        default=1,
        ge=1,
        le=MAX_HANDS,
        description=translatable(
            "Astrobirdz house rule: a series of this many hands, for total points"
        ),
    )
