"""The application's set-up at Discord, and why Discord could not be used, for the operator."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.errors import SetupError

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
FAILURES = (aiohttp.ClientError, OSError, discord.HTTPException, discord.GatewayNotFound)

_REFUSED = (
    "Discord refused DISCORD_TOKEN: reset the token on the Bot page at "
    "https://discord.com/developers/applications, and set the new one."
)
_URL_FIELD = "Interactions Endpoint URL, on the application's General Information page"
NO_PORT = (
    f"Discord sends presses to the {_URL_FIELD}: clear it, or set BIRDTABLE_INTERACTIONS_PORT."
)
_BAD_TOKEN, _BAD_SHARDS = 4004, (4010, 4011)
_BLOCKED_BY_CLOUDFLARE = 40333
_LONGEST_CAUSE = 200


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
    if changes:
        raise SetupError(f"At https://discord.com/developers/applications: {'; '.join(changes)}.")
    installs = f"guild install is on, user install is {'on' if user else 'off'}"
    if defaults:
        return installs
    return f"{installs}; with no default settings, invite it with {invite_link(application.id)}"


async def check_endpoint(url: str | None, port: int | None) -> str:
    """Say which way presses come, or raise a SetupError if the settings expect the other."""
    if not url and not port:
        return "presses come through the gateway"
    if not port:
        raise SetupError(NO_PORT)
    if not url:
        raise SetupError(
            f"BIRDTABLE_INTERACTIONS_PORT gets no presses: start the bot, then put its public "
            f"address, ending in /interactions, in the {_URL_FIELD}."
        )
    if fault := await why_unreachable(url):
        raise SetupError(
            f"The Interactions Endpoint URL {fault}: start the bot, and see that the URL leads "
            f"to /interactions on port {port}."
        )
    return "presses come through the Interactions Endpoint URL, which answers"


async def why_unreachable(url: str) -> str | None:
    """A Birdtable that is there refuses an unsigned request."""
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=3)) as session,
            session.post(url, allow_redirects=False) as reply,
        ):
            return None if reply.status == 401 else f"answers HTTP {reply.status}, and not 401"
    except (aiohttp.ClientError, OSError) as error:  # Its text could quote a password in the URL.
        return f"cannot be reached from this machine ({type(error).__name__})"


def _lacking(defaults: discord.AppInstallParams) -> str:
    lacking = [] if "bot" in defaults.scopes else ["the bot scope"]
    if not defaults.permissions.administrator:
        lacking += [_portal_name(name) for name, on in PERMISSIONS & ~defaults.permissions if on]
    return ", ".join(lacking)


def _portal_name(permission: str) -> str:
    name = "view_channels" if permission == "read_messages" else permission
    return name.replace("_", " ").title().replace(" In ", " in ")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (*FAILURES, discord.LoginFailure, discord.ConnectionClosed) as error:
        raise SetupError(explain(error)) from None


def explain(error: BaseException) -> str:
    match error:
        case discord.GatewayNotFound(__cause__=BaseException() as cause):
            return explain(cause)
        case discord.LoginFailure():
            return _REFUSED
        case discord.ConnectionClosed(code=code):
            advice = "check the shard settings" if code in _BAD_SHARDS else "try again"
            closed = f"Discord closed the connection with code {code}: {advice}."
            return _REFUSED if code == _BAD_TOKEN else closed
        case discord.HTTPException():
            return _explain_reply(error)
        case aiohttp.ClientConnectorCertificateError():
            problem = error.certificate_error
            return (
                "Discord's certificate could not be verified "
                f"({_brief(getattr(problem, 'verify_message', problem))}): check this machine's "
                "clock and root certificates (on a Mac, run Python's Install Certificates.command)."
            )
    return (
        f"Discord could not be reached ({_brief(error) or type(error).__name__}): "
        "check this machine's connection, and try again."
    )


def _explain_reply(error: discord.HTTPException) -> str:
    headers = error.response.headers
    # Discord's own 429 comes through its servers, which add Via. Cloudflare's page names itself.
    if (
        (error.status == 429 and "Via" not in headers)
        or (error.status in (403, 429) and "cloudflare" in error.text.lower())
        or error.code == _BLOCKED_BY_CLOUDFLARE
    ):
        seconds = headers.get("Retry-After", "")
        wait = f"{seconds} seconds" if seconds.isdigit() else "an hour"
        return (
            f"Cloudflare is blocking this machine's address from Discord (HTTP {error.status}), "
            f"perhaps for another bot that shares it: wait {wait}, or use another address."
        )
    said = error.response.reason if error.text.lstrip().startswith("<") else _brief(error.text)
    code = f", code {error.code}" if error.code else ""
    reply = f"HTTP {error.status}{code}: {said}"
    if error.status >= 500:
        return f"Discord is having trouble ({reply}): see https://discordstatus.com, and try again."
    return f"Discord refused a request ({reply})."


def _brief(cause: object) -> str:
    return " ".join(str(cause).split())[:_LONGEST_CAUSE]
