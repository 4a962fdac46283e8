"""Pin the checked-out release: `python -m tests.released.make COMMIT`. A pin never changes."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from bot.storage.transfer import back_up
from tests.harness.club import Club
from tests.harness.ladder import beat
from tests.harness.positions import astrobirdz, cubirds
from tests.released.surface import required_options, surface

CHANNELS = ("slow", "series", "lobby", "clockless")


def _posted(club):
    return [
        {
            "id": message.id,
            "channel_id": message.channel_id,
            "flags": message.flags,
            "content": message.content,
            "embeds": message.embeds,
            "attachments": message.attachments,
            "components": message.components,
        }
        for messages in club.env.backend.messages.values()
        for message in messages.values()
        if message.components
    ]


async def _play(club):
    slow, series, lobby, clockless = map(club.guild.create_text_channel, CHANNELS)
    await beat(club, club.ann, club.bob)
    match = cubirds(("2 robin 3 owl", "parrot duck", "toucan magpie"))
    await club.start(match, club.people, slow, pace="slow")
    await club.ann.tap(club.ann.hand, "2 robins", "Row 2 left")
    await club.start(astrobirdz(), [club.bob, club.ann], clockless, pace="none")
    with club.dealing():
        await club.cat.slash("play", series, game="astrobirdz", computers=2, hands=2)
    await club.play(4, series)
    await club.bob.tap(await club.bob.slash("play", lobby, game="cubirds"), "Add computer", "Hard")
    await club.ann.slash("learn", game="astrobirdz")
    await club.ann.slash("rules", game="astrobirdz")


async def make(folder):
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "birdtable.db")
        async with Club(database).open() as club:
            await _play(club)
            pinned = surface(club.env.bot)
            pinned["required options"] = sorted(required_options(club.env.bot))
            posted = _posted(club)
        back_up(database, folder / "birdtable.db")
    return {"surface.json": pinned, "messages.json": posted}


if __name__ == "__main__":
    target = Path(__file__).with_name(sys.argv[1])
    target.mkdir(exist_ok=True)
    for name, content in asyncio.run(make(target)).items():
        (target / name).write_text(json.dumps(content, indent=1, ensure_ascii=False), "utf-8")
