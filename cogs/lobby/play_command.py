"""`/play` as a slash command. It is put together at start, since games bring options to it."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range, locale_str
from pydantic.fields import FieldInfo

from bot.errors import RefusalError
from cogs.core.cog import GAME_HELP, PACE_CHOICES
from cogs.core.runner import InteractionRunner
from games.base import AnyGame
from games.computers import LEVELS
from games.words import listed, tr, translatable

DESCRIPTIONS = {
    "game": GAME_HELP,
    "computers": translatable("Start at once against this many computers"),
    "level": translatable("How well the computers play (medium unless you say)"),
    "pace": translatable("How long a turn may take"),
    "thread": translatable("Open the table in a new thread"),
    "hints": translatable("Whether players may ask for hints, which makes the game casual"),
    "rated": translatable("Whether ratings move (between people, they do unless you say)"),
}
_LEVELS = (
    translatable("beginner"),
    translatable("easy"),
    translatable("medium"),
    translatable("strong"),
    translatable("hard"),
)


def make_play_command(
    play: Callable[..., Awaitable[None]], runner: InteractionRunner, games: Collection[AnyGame]
) -> app_commands.Command[Any, ..., None]:
    """`play` takes an Answer, the shared options by name, and the games' own as keywords."""

    async def callback(interaction: Interaction, /, **given: Any) -> None:
        await runner.run(interaction, lambda answer: play(answer, **given))

    most = max(game.max_players for game in games) - 1
    own = {name: field for game in games for name, field in _fields(game).items()}
    *shared, _ = inspect.signature(play).parameters.values()
    parameters = [
        each.replace(annotation=Range[int, 0, most] | None) if each.name == "computers" else each
        for each in shared
    ]
    parameters += (
        inspect.Parameter(name, shared[-1].kind, default=None, annotation=_annotation(field))
        for name, field in own.items()
    )
    callback.__dict__["__signature__"] = inspect.Signature(parameters)
    description = translatable("Open a table, for friends to join or against computers")
    command = app_commands.Command[Any, ..., None](
        name="play", description=description, callback=callback
    )
    theirs = {name: field.description or name for name, field in own.items()}
    # discord.py marks text for translation only while a command is being made.
    marked = {name: locale_str(text) for name, text in (DESCRIPTIONS | theirs).items()}
    app_commands.describe(**marked)(command)
    app_commands.choices(
        level=[
            Choice(name=locale_str(name), value=level)
            for name, level in zip(_LEVELS, LEVELS, strict=True)
        ],
        pace=PACE_CHOICES,
    )(command)
    return command


def _fields(game: AnyGame) -> dict[str, FieldInfo]:
    return game.options_model.model_fields


def _annotation(field: FieldInfo) -> Any:
    bounds = {
        name: getattr(m, name) for m in field.metadata for name in ("ge", "le") if hasattr(m, name)
    }
    return (
        Range[field.annotation, bounds.get("ge"), bounds.get("le")] if bounds else field.annotation
    )


def game_options(
    rules: AnyGame, given: Mapping[str, Any], games: Collection[AnyGame]
) -> dict[str, Any]:
    """Return the options that are not defaults. Refuse another game's, unless at its default."""
    chosen = {name: value for name, value in given.items() if value is not None}
    for name in chosen.keys() - _fields(rules).keys():
        owners = [game for game in games if name in _fields(game)]
        if any(chosen[name] != _fields(game)[name].default for game in owners):
            raise RefusalError(
                tr(
                    "{option} is a house rule of {game}. Leave it out for this game.",
                    option=f"`{name}`",
                    game=listed(game.name for game in owners),
                )
            )
    own = {name: value for name, value in chosen.items() if name in _fields(rules)}
    return rules.options_model.model_validate(own).model_dump(exclude_defaults=True)
