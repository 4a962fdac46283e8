"""The ways in which Discord says no."""

from math import ceil

from tests.harness.loopback.payloads import Json

Headers = dict[str, str]


class RefusedError(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        self.status, self.code = status, code
        self.body: Json = {"code": code, "message": message}
        self.page: str | None = None  # HTML, sent in place of the body
        self.headers: Headers = {}


def rate_limited(retry_after: float, is_global: bool) -> RefusedError:
    error = RefusedError(429, 0, "You are being rate limited.")
    error.body.update({"retry_after": round(retry_after + 0.001, 3), "global": is_global})
    error.headers = {
        "Via": "1.1 google",  # without it, discord.py takes a 429 for a ban
        "Retry-After": str(int(retry_after) + 1),
        "X-RateLimit-Scope": "global" if is_global else "user",
        **({"X-RateLimit-Global": "true"} if is_global else {}),
    }
    return error


def blocked_by_cloudflare(retry_after: float) -> RefusedError:
    """Answered before Discord sees the call, so with a web page and no Via header."""
    error = RefusedError(429, 0, "")
    error.page = "<!DOCTYPE html><title>Access denied | Cloudflare</title><h1>Error 1015</h1>"
    error.headers = {"Server": "cloudflare", "Retry-After": str(ceil(retry_after))}
    return error


def bad_gateway() -> RefusedError:
    error = RefusedError(502, 0, "")
    error.page = "<!DOCTYPE html><title>502 Bad Gateway</title>"
    return error
