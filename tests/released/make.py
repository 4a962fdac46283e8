"""Pin the checked-out release: `python -m tests.released.make COMMIT`. A pin never changes."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from bot.storage.copying import copy_file
from tests.harness.club import Club
from tests.released.parties import gather, ids
from tests.released.scenes import SCENES, SIZES
from tests.released.surface import required_options, surface

_OF_A_MESSAGE = (
    "id",
    "channel_id",
    "flags",
    "content",
    "embeds",
    "attachments",
    "components",
    "interaction_metadata",
    "webhook_id",
)


def _posted(backend):
    return [
        {name: getattr(message, name) for name in _OF_A_MESSAGE}
        for messages in backend.messages.values()
        for message in messages.values()
        if not message.system_metadata
    ]


async def _world(club, parties):
    """What Discord knows, beside the messages."""
    backend = club.env.backend
    stored = str([tuple(row) for row in await club.rows("SELECT * FROM tables")])
    return {
        "sizes": SIZES,
        "ids": ids(parties),
        "threads": [
            {"message_id": channel.id, "parent_id": channel.parent_id, "name": channel.name}
            for channel in backend.channels.values()
            if channel.is_thread
        ],
        "interactions": [
            {name: value for name, value in vars(record).items() if value}
            for record in backend.interactions.values()
            if record.token in stored
        ],
    }


async def make(folder):
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "birdtable.db")
        async with Club(database).open() as club:
            parties = gather(club, SIZES)
            await club.env.settle()
            for name, play in SCENES.items():
                await play(club, parties[name])
            pinned = surface(club.env.bot)
            pinned["required options"] = sorted(required_options(club.env.bot))
            posted, world = _posted(club.env.backend), await _world(club, parties)
        # A stamp would make it a restored backup, which refuses the buttons from before.
        await copy_file(database, folder / "birdtable.db", None)
    return {"surface.json": pinned, "messages.json": posted, "world.json": world}


if __name__ == "__main__":
    target = Path(__file__).with_name(sys.argv[1])
    target.mkdir()
    for name, content in asyncio.run(make(target)).items():
        (target / name).write_text(json.dumps(content, indent=1, ensure_ascii=False), "utf-8")
