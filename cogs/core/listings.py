"""What features add to `/games` and to **Open tables**, besides tables."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from cogs.core.answer import Answer
from cogs.messages.draft import Draft, Embed, Row

# A section is drafted with its page, so that it too can go without names.
Section = Callable[[], tuple[Embed, Sequence[Row]]]
Source = Callable[[Answer], Awaitable[Section | None]]


@dataclass(frozen=True)
class Listings:
    """A feature's `setup()` adds its sources."""

    of_caller: list[Source] = field(default_factory=list)
    of_others: list[Source] = field(default_factory=list)

    async def own(self, answer: Answer) -> list[Section]:
        return [found for source in self.of_caller if (found := await source(answer))]

    async def nearby(self, answer: Answer) -> list[Section]:
        return [found for source in self.of_others if (found := await source(answer))]


def with_sections(embeds: Sequence[Embed], sections: Sequence[Section]) -> Draft:
    drafted = [section() for section in sections]
    rows = [row for _, own_rows in drafted for row in own_rows]
    return Draft(embeds=[*embeds, *(embed for embed, _ in drafted)], rows=rows)
