"""Settings, from the environment or `.env`."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import SetupError
from bot.pasted import database_address, home_expanded, is_file, is_postgres, unquoted
from games.astrobirdz.cards import Deck
from games.astrobirdz.deck import HOUSE_DECK, load_deck
from games.errors import DeckError
from games.registry import GAMES

_PREFIX = "BIRDTABLE_"
_FILE, _ENCODING = ".env", "utf-8-sig"
_LONGEST_LINK = 512  # Discord allows a link button this many characters.


def _link(text: str) -> str:
    """Check a link, and escape it so that it can stand in Markdown."""
    try:
        url = HttpUrl(text)
    except ValidationError:
        raise ValueError("it must be an http:// or https:// address") from None
    if url.username or url.password:
        raise ValueError("players see it, so it must hold no user name or password")
    link = str(url).replace("(", "%28").replace(")", "%29")
    if len(link) > _LONGEST_LINK:
        raise ValueError(f"it must be at most {_LONGEST_LINK} characters")
    return link


Link = Annotated[str, AfterValidator(_link)]


class Settings(BaseSettings):
    """Each field is described in docs/operating.md."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_file=_FILE,
        env_file_encoding=_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    token: SecretStr = Field(default=SecretStr(""), validation_alias="DISCORD_TOKEN")
    # The database is left out of the repr, because its URL may hold a password.
    database: Annotated[str, AfterValidator(database_address)] = Field("birdtable.db", repr=False)
    hosts_database: SecretStr = Field(default=SecretStr(""), validation_alias="DATABASE_URL")
    backups: Annotated[Path, AfterValidator(home_expanded)] | None = None
    volume: Path | None = None
    astrobirdz_deck: Annotated[Path, AfterValidator(home_expanded)] | None = None
    log_level: Annotated[Literal["INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    workers: int = Field(default=1, ge=0, le=64)
    computer_pause: float = Field(default=1.0, ge=0, le=10)
    tables_per_person: int = Field(default=20, ge=1)
    tables_per_server: int = Field(default=200, ge=1)
    presses_per_second: int = Field(default=10, ge=1)
    requests_per_second: int = Field(default=50, ge=5)
    new_dms_per_minute: int = Field(default=12, ge=1)
    find_anywhere: bool = True
    keep_games_days: int = Field(default=90, ge=1, le=36500)
    keep_servers_days: int = Field(default=30, ge=1, le=36500)
    privacy_url: Link | None = None
    report_url: Link | None = None
    http_port: int | None = Field(default=None, ge=1, le=65535)
    http_host: str = "127.0.0.1"
    interactions_port: int | None = Field(default=None, ge=1, le=65535)
    interactions_host: str = "127.0.0.1"
    shard_count: int | None = Field(default=None, ge=1, le=9999)
    shards: str | None = Field(default=None, pattern=r"^([0-9]{1,4}(-[0-9]{1,4})?|(?i:none))$")

    @property
    def uses_postgres(self) -> bool:
        return is_postgres(self.database)

    @property
    def ignores_hosts_database(self) -> bool:
        """Whether a host offers a database in DATABASE_URL, and the operator has not chosen."""
        return bool(self.hosts_database) and "database" not in self.model_fields_set

    @property
    def shard_ids(self) -> list[int] | None:
        if self.shards is None:
            return None
        if self.shards.lower() == "none":
            return []
        first, _, last = self.shards.partition("-")
        return list(range(int(first), int(last or first) + 1))

    @model_validator(mode="before")
    @classmethod
    def _as_pasted(cls, given: dict[str, Any]) -> dict[str, Any]:
        tidied = {
            # A database that really has quotes in its name is still the one to open.
            name: unquoted(value) if isinstance(value, str) and not is_file(value) else value
            for name, value in given.items()
        }
        return {name: value for name, value in tidied.items() if value != ""}

    @model_validator(mode="after")
    def _shards_fit(self) -> Self:
        ids = self.shard_ids
        if ids is None:
            return self
        if str(self.shards).lower() == "none":
            if self.interactions_port is None:
                raise ValueError("a process with no shard needs BIRDTABLE_INTERACTIONS_PORT")
        elif not ids or self.shard_count is None or ids[-1] >= self.shard_count:
            raise ValueError("it must be a range, such as 0-1, below BIRDTABLE_SHARD_COUNT")
        if len(ids) < (self.shard_count or 1) and not self.uses_postgres:
            raise ValueError("sharing shards between processes needs a PostgreSQL database")
        return self

    def deck(self) -> Deck:
        try:
            return load_deck(self.astrobirdz_deck) if self.astrobirdz_deck else HOUSE_DECK
        except DeckError as error:
            raise SetupError(f"Mend the deck in {_PREFIX}ASTROBIRDZ_DECK: {error}.") from None

    def game_options(self) -> Mapping[str, Mapping[str, Any]]:
        """Return the options that the operator fixes, by game id. Each call reads the deck file."""
        return {"astrobirdz": {"deck": self.deck()}}

    def describe_game_options(self) -> str:
        return "; ".join(
            f"the {GAMES[game].name} deck has {len(options['deck'])} cards"
            for game, options in self.game_options().items()
        )

    def require_token(self) -> str:
        token = unquoted(re.sub(r"(?i)^bot\s+", "", self.token.get_secret_value()))
        if not token:
            raise SetupError(
                "Set DISCORD_TOKEN, in the environment or in .env, to the token from the Bot page "
                "at https://discord.com/developers/applications."
            )
        if not re.fullmatch(r"[\w.+/=-]+", token, re.ASCII):
            raise SetupError("DISCORD_TOKEN has stray characters in it, so copy it again.")
        return token


def load_settings(warn: Callable[[str], None]) -> Settings:
    """Load the settings, and `warn` of each name that looks like a setting but is not one."""
    try:
        in_file = _names_in_file()
        settings = Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]) if first["loc"] else "shards"
        cause = first["msg"].removeprefix("Value error, ")
        raise SetupError(f"Correct {_PREFIX}{name.upper()}: {cause}.") from None
    except UnicodeDecodeError:
        raise SetupError("Save .env as UTF-8 text.") from None
    except OSError as error:
        raise SetupError(f"Make .env readable: {error.strerror}.") from None
    known = [
        _PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
        if not field.validation_alias
    ]
    for name in sorted({name.upper() for name in (*in_file, *os.environ)} - {*known}):
        if name.startswith(_PREFIX):
            warn(f"{name} is ignored, as it is no setting: docs/operating.md has their names.")
        elif name in in_file and _PREFIX + name in known:
            warn(f"{name} in .env is ignored: the setting is called {_PREFIX}{name}.")
    return settings


def _names_in_file() -> set[str]:
    """Return the names in `.env`, and refuse any line that python-dotenv would silently skip."""
    if not is_file(_FILE):
        return set()
    with Path(_FILE).open(encoding=_ENCODING) as file:
        lines = list(parse_stream(file))
    for line in lines:
        text = line.original.string
        if "\0" in text:
            raise SetupError("Save .env as UTF-8 text.")
        # A bare name is allowed: Docker then passes on the variable of that name.
        if line.error or (line.key and not re.fullmatch(r"[\w.-]+", line.key, re.ASCII)):
            number = line.original.line + text[: -len(text.lstrip())].count("\n")
            raise SetupError(f"Correct line {number} of .env: write NAME=value, and close quotes.")
    return {line.key.upper() for line in lines if line.key and line.value is not None}
