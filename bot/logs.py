"""Logging, with every kind of token kept out of it."""

import logging
import re

# An interaction's token is part of its URL, which network errors quote.
_TOKEN_IN_URL = re.compile(r"(/(?:webhooks|interactions)/[0-9]+/)[^/\s'\"?]+")


class _Redacting(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record).replace(self._token, "[token]")
        return _TOKEN_IN_URL.sub(r"\1[token]", line)


def start_logging(level: str, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # discord.py warns that it will get no presses, but the bot passes them on, or says why not.
    logging.getLogger("discord.client").addFilter(lambda line: "endpoint URL" not in str(line.msg))
    for package in ("bot", "cogs"):
        logging.getLogger(package).setLevel(level)
