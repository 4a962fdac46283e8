"""A PostgreSQL URL, tidied for libpq, which is stricter about its spelling than people are."""

import os
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO
from urllib.parse import parse_qsl, quote, unquote, urlencode

from psycopg import ProgrammingError, pq
from psycopg.conninfo import conninfo_to_dict

from bot.errors import SetupError

# A password may hold an unescaped / # or ?, at which libpq would end it. An @ that follows a
# host, its port and an option's name belongs to that option.
_URL = re.compile(
    r"[^/]*//(?:(?![^:/@]*:\d+(?:[,/][^?@]*)?\?\w+=)(?P<user>[^:/?]*)(?::(?P<password>[^@]*))?@)?"
    r"(?P<hosts>[^/?]*)/?(?P<dbname>[^?]*)\??(?P<query>.*)"
)
_SECOND_AT = re.compile(r"[^/]*//[^/:]*:[^@]*@[^=]*@")
# These have an @ too many, a / too many, an @ in a `password` option, or an escaped colon.
_PASSWORD_MAY_BE_MISREAD = re.compile(r"//(.*:.*@.*@|/.*:.*@|.*password=[^&]*@|[^:/]*%3[Aa])")
_HOST_WITH_PORT = re.compile(r"([^:]*?)(?::|/\.s\.PGSQL\.)(\d+)")
_LIBPQ_OPTIONS = {option.keyword.decode() for option in pq.Conninfo.parse(b"")}
_PLACES = ("host", "hostaddr", "service")
_USUAL_HOSTS = "/var/run/postgresql,/tmp,localhost"  # libpq by itself would try only one.
_MALFORMED = "Write the database URL as postgresql://user:password@host:port/name."


@dataclass(frozen=True)
class PostgresURL:
    conninfo: str = field(repr=False)
    settings: dict[str, str] = field(repr=False)  # libpq lacks these, so they are the server's.
    quotable: bool  # If not, a piece of the password may have been read as a host or a name.


def read_url(address: str) -> PostgresURL:
    """Raise a SetupError that quotes nothing if the URL is malformed."""
    if _SECOND_AT.match(address):  # The rest of the password would be looked up as a host.
        raise SetupError("In the database URL, write an @ in the password as %40.")
    if not (url := _URL.match(address)):
        raise SetupError(_MALFORMED)
    options = _options(url["query"])
    options |= {name: unquote(url[name]) for name in ("user", "password", "dbname") if url[name]}
    options["client_encoding"] = "utf8"  # Otherwise a SQL_ASCII database would return bytes.
    named = (options.get(name) or os.environ.get(f"PG{name.upper()}") for name in _PLACES)
    if not url["hosts"].partition(":")[0] and not any(named):
        options["host"] = _USUAL_HOSTS
    settings = {name: options.pop(name) for name in list(options) if name not in _LIBPQ_OPTIONS}
    try:
        tidied = f"postgresql://{url['hosts']}/?{urlencode(options, quote_via=quote)}"
        port = str(conninfo_to_dict(tidied).get("port", ""))
    except (ProgrammingError, UnicodeError):
        raise SetupError(_MALFORMED) from None
    if not re.fullmatch("[0-9,]*", port):  # With no host, the password is taken for the port.
        raise SetupError(f"{_MALFORMED[:-1]}, with a number for the port.")
    # After a mistyped & or ?, a `password` option is read as part of what came before it.
    others = [url["hosts"], *(value for name, value in options.items() if name != "password")]
    misread = _PASSWORD_MAY_BE_MISREAD.search(address) or "password=" in " ".join(others)
    return PostgresURL(tidied, settings, not misread)


def _options(query: str) -> dict[str, str]:
    """Read the options, and put those that are spelt for other drivers in libpq's terms."""
    pairs = parse_qsl(query)
    options = dict(pairs)
    options.pop("prepared_statement_cache_size", None)
    if database := options.pop("database", None):
        options.setdefault("dbname", database)
    if ssl := options.pop("ssl", None):
        options["sslmode"] = "require" if ssl == "true" else ssl
    if "sslmode" in options:
        options["sslmode"] = options["sslmode"].replace("_", "-")
    for name in {"ssl_min_protocol_version", "ssl_max_protocol_version"} & options.keys():
        options[name] = options[name].replace("_", ".")
    if key := options.get("sslkey"):
        with suppress(OSError):  # libpq says what is wrong with it.
            options["sslkey"] = _private_copy(key).name if Path(key).stat().st_mode & 0o077 else key
    hosts = [_HOST_WITH_PORT.fullmatch(value) for name, value in pairs if name == "host"]
    if with_ports := [host for host in hosts if host]:
        options["host"] = ",".join(host[1] for host in with_ports)
        options["port"] = ",".join(host[2] for host in with_ports)
    return options


@cache
def _private_copy(key: str) -> IO[bytes]:
    """libpq refuses a key that others may read, as mounted secrets are. The copy goes at exit."""
    copy = tempfile.NamedTemporaryFile(buffering=0)  # noqa: SIM115
    copy.write(Path(key).read_bytes())
    return copy
