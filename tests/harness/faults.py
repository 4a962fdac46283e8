"""Things that servers, Discord and operators do to a bot."""

import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import discord
from simcord.backend.models import Overwrite

from games import coach


def deny(club, permission, channel=None):
    """Deny the bot just this permission in a channel, or with None nothing."""
    bits = discord.Permissions(**{permission: True}).value if permission else 0
    backend = club.env.backend
    for role in backend.get_guild(club.guild.id).roles.values():
        if role.managed:  # the simulated bot is all but an administrator
            backend.edit_role(club.guild.id, role.id, {"permissions": role.permissions & ~8})
    backend.set_overwrite(
        (channel or club.channel).id, Overwrite(backend.bot_user.id, 1, deny=bits)
    )


async def hide(club, channel, person, hidden=True):
    await deny_person(club, channel, person, "view_channel" if hidden else None)


async def deny_person(club, channel, person, permission):
    bits = discord.Permissions(**{permission: True}).value if permission else 0
    club.env.backend.set_overwrite(channel.id, Overwrite(person.id, 1, deny=bits))
    await club.env.settle()


async def delete_channel(club, channel):
    club.env.backend.delete_channel(channel.id)
    await club.env.settle()


def refuse_dms(club, person, status=400, code=50033):
    """Refuse every new DM, with another error than that of closed DMs. `open_dms` ends it."""
    path = f"/channels/{person.dm.id}/messages"
    club.env.inject_error("POST", path, status=status, code=code, message=person.name, times=None)


async def restore(club, backup):
    """By hand, which leaves the whole of the work to the next start."""
    live = club.services.settings.database

    def swap():
        for suffix in ("", "-wal", "-shm"):
            Path(live + suffix).unlink(missing_ok=True)
        shutil.copy(backup, live)

    await club.restart(60, swap)


@contextmanager
def reviews_by(review):
    """Stand in for all of a review's searches with one call of `review(match, seat, ...)`."""

    def steps(*asked, **named):
        return (yield partial(review, *asked, **named))

    with patch.object(coach, "review_steps", steps):
        yield review
