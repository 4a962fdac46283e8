"""Things that servers do to a bot."""

import discord
from simcord.backend.models import Overwrite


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
