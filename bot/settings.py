"""Settings, from the environment or `.env`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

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
from games.astrobirdz.cards import Deck
from games.astrobirdz.deck import HOUSE_DECK, load_deck
from games.errors import DeckError

_PREFIX = "BIRDTABLE_"
_LONGEST_LINK = 512  # Discord's limit for a link button


def _link(text: str) -> str:
    """Escaped so that it can stand in a Markdown link."""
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
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    token: SecretStr = Field(default=SecretStr(""), validation_alias="DISCORD_TOKEN")
    database: str = Field(default="birdtable.db", repr=False)  # a URL may hold a password
    astrobirdz_deck: Path | None = None
    log_level: Annotated[Literal["INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    plain_dms: bool = False
    workers: int = Field(default=1, ge=0, le=64)
    computer_pause: float = Field(default=1.0, ge=0, le=10)
    tables_per_person: int = Field(default=20, ge=1)
    tables_per_server: int = Field(default=200, ge=1)
    presses_per_second: int = Field(default=10, ge=1)
    requests_per_second: int = Field(default=50, ge=5)
    keep_games_days: int = Field(default=90, ge=1, le=36500)
    keep_servers_days: int = Field(default=30, ge=1, le=36500)
    privacy_url: Link | None = None
    report_url: Link | None = None
    http_port: int | None = Field(default=None, ge=1, le=65535)
    http_host: str = "127.0.0.1"
    shard_count: int | None = Field(default=None, ge=1, le=9999)
    shards: str | None = Field(default=None, pattern=r"^[0-9]{1,4}(-[0-9]{1,4})?$")

    @property
    def uses_postgres(self) -> bool:
        return is_postgres(self.database)

    @property
    def shard_ids(self) -> list[int] | None:
        if self.shards is None:
            return None
        first, _, last = self.shards.partition("-")
        return list(range(int(first), int(last or first) + 1))

    @property
    def request_share(self) -> float:
        """This process's part of Discord's global limit, in requests a second."""
        if self.shard_ids is None or self.shard_count is None:
            return self.requests_per_second
        return self.requests_per_second * len(self.shard_ids) / self.shard_count

    @model_validator(mode="after")
    def _shards_fit(self) -> Self:
        ids = self.shard_ids
        if ids is None:
            return self
        if not ids or self.shard_count is None or ids[-1] >= self.shard_count:
            raise ValueError("it must be a range, such as 0-1, below BIRDTABLE_SHARD_COUNT")
        if len(ids) < self.shard_count and not self.uses_postgres:
            raise ValueError("sharing shards between processes needs a PostgreSQL database")
        return self

    def deck(self) -> Deck:
        try:
            return load_deck(self.astrobirdz_deck) if self.astrobirdz_deck else HOUSE_DECK
        except DeckError as error:
            raise SetupError(f"Mend the deck in {_PREFIX}ASTROBIRDZ_DECK: {error}.") from None

    def game_options(self) -> Mapping[str, Mapping[str, Any]]:
        """The options that the operator fixes, by game id. Each call reads the deck file."""
        return {"astrobirdz": {"deck": self.deck()}}

    def require_token(self) -> str:
        token = self.token.get_secret_value().strip()
        if not token:
            raise SetupError(
                "Set DISCORD_TOKEN, in the environment or in .env, to the token from the Bot page "
                "at https://discord.com/developers/applications."
            )
        if not (token.isascii() and token.isprintable()):
            raise SetupError("DISCORD_TOKEN has stray characters in it, so copy it again.")
        return token


def is_postgres(database: str) -> bool:
    return database.startswith(("postgres://", "postgresql://", "postgresql+asyncpg://"))


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]) if first["loc"] else "shards"
        cause = first["msg"].removeprefix("Value error, ")
        raise SetupError(f"Correct {_PREFIX}{name.upper()}: {cause}.") from None
    except UnicodeDecodeError:
        raise SetupError("Save .env as UTF-8 text.") from None
    except OSError as error:
        raise SetupError(f"Make .env readable: {error.strerror}.") from None
