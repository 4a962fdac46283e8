"""Why Discord could not be used, in a line for the operator."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.errors import SetupError

FAILURES = (aiohttp.ClientError, OSError, discord.HTTPException, discord.GatewayNotFound)

_REFUSED = (
    "Discord refused DISCORD_TOKEN: reset the token on the Bot page at "
    "https://discord.com/developers/applications, and set the new one."
)
_BAD_TOKEN, _BAD_SHARDS = 4004, (4010, 4011)
_BLOCKED_BY_CLOUDFLARE = 40333
_LONGEST_CAUSE = 200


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
