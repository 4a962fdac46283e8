"""A finished game's record, as it is downloaded."""

import json
from typing import Any

from bot.tables.model import Table
from cogs.messages.text import seat_name
from games.records import write_record


def record_file(table: Table) -> tuple[str, bytes]:
    """Its name and content. The moves keep what the cards did, and `result` notes who won."""
    notes: dict[str, Any] = {
        "players": [seat_name(table, seat) for seat in range(len(table.seats))],
        "result": {"winners": list(table.result.winners), "ending": table.result.ending},
    }
    if table.result.ending == "forfeit":
        notes["won_by_forfeit"] = list(table.result.winners)
    content = json.dumps({**write_record(table.require_dealt()), **notes})
    return f"{table.game}-{table.id}.json", content.encode()
