"""How the application is set up in Discord's developer portal."""

import discord

from bot.errors import SetupError
from bot.startup.failures import explained

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
)
SCOPES = ("bot", "applications.commands")

# The bot has no voice features, so the warnings about missing voice libraries are turned off.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS, scopes=SCOPES)


def user_install_link(application_id: int) -> str:
    link = discord.utils.oauth_url(application_id, scopes=("applications.commands",))
    return f"{link}&integration_type=1"


async def look_up(token: str) -> tuple[str, discord.AppInfo]:
    """Return the name of the bot that this token belongs to, and its application."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        with explained():
            await client.login(token)
        assert client.application
        return str(client.user), client.application


def check_installs(application: discord.AppInfo) -> str:
    """Say which kinds of install are on, or raise a SetupError that lists what must change."""
    guild, user = application.guild_integration_config, application.user_integration_config
    defaults = guild.oauth2_install_params if guild else None
    changes = []
    if user and not guild:  # An application that lists neither kind has the guild install.
        changes.append("on the Installation page, tick Guild Install")
    if defaults and (lacking := _lacking(defaults)):
        changes.append(f"on the Installation page, give Guild Install {lacking}")
    if application.bot_require_code_grant:
        changes.append("on the Bot page, turn off Requires OAuth2 Code Grant")
    if application.interactions_endpoint_url:
        changes.append("on the General Information page, clear Interactions Endpoint URL")
    if changes:
        raise SetupError(f"At https://discord.com/developers/applications: {'; '.join(changes)}.")
    installs = f"guild install is on, user install is {'on' if user else 'off'}"
    if defaults:
        return installs
    return f"{installs}; with no default settings, invite it with {invite_link(application.id)}"


def _lacking(defaults: discord.AppInstallParams) -> str:
    lacking = [] if "bot" in defaults.scopes else ["the bot scope"]
    if not defaults.permissions.administrator:
        lacking += [_portal_name(name) for name, on in PERMISSIONS & ~defaults.permissions if on]
    return ", ".join(lacking)


def _portal_name(permission: str) -> str:
    name = "view_channels" if permission == "read_messages" else permission
    return name.replace("_", " ").title().replace(" In ", " in ")
