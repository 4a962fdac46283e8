"""The ways in which Discord says no."""

from benchmarks.loopback.payloads import Json

Headers = dict[str, str]


class RefusedError(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        self.status, self.code = status, code
        self.body: Json = {"code": code, "message": message}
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
