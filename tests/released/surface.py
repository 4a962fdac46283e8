"""What a release promises to keep, as sets of lines that a later one must still have."""

import inspect
import re
from importlib import import_module
from typing import Literal, get_args, get_origin, get_type_hints

import typer.main
from prometheus_client import REGISTRY

from bot.cli import app
from bot.cli.arena import BUILT_IN
from bot.settings import Settings

_PYTHON_NAMES = (
    ("games.base", "Game"),
    ("games.chance", "Luck"),
    ("games.computers", "choose"),
    ("games.cubirds.moves", "LAYS"),
    ("games.cubirds.rules", "enclosed"),
    ("games.cubirds.species", "SPECIES"),
    ("games.match", "Match"),
    ("games.records", "FORMAT"),
    ("games.records", "outcome"),
    ("games.records", "read_record"),
    ("games.records", "write_record"),
    ("games.registry", "GAMES"),
)


def _command_lines(path, command):
    yield path
    for option in command.get("options", ()):
        here = f"{path} {option['name']}"
        if option["type"] in (1, 2):
            yield from _command_lines(here, option)
            continue
        yield f"{here}: type {option['type']}"
        if not option.get("required"):
            yield f"{here}: optional"
        if "choices" not in option:
            yield f"{here}: no fixed choices"
        yield from (f"{here}: choice {choice['value']}" for choice in option.get("choices", ()))
        if option["type"] == 4:
            allowed = range(option["min_value"], option["max_value"] + 1)
            # Of the large numbers, 999 and its like stand for the rest.
            sample = (number for number in allowed if number < 100 or not str(number).strip("9"))
            yield from (f"{here}: takes {number}" for number in sample)


def slash_commands(bot):
    for command in bot.tree.get_commands():
        yield from _command_lines(f"/{command.name}", command.to_dict(bot.tree))


def required_options(bot):
    """These may only become fewer: a new one would break a command as people type it."""
    lines = set(slash_commands(bot))
    options = {line.partition(":")[0] for line in lines if ":" in line}
    return {option for option in options if f"{option}: optional" not in lines}


def button_actions(bot):
    for cog in bot.cogs.values():
        for _, method in inspect.getmembers(cog, inspect.ismethod):
            if hasattr(method, "action"):
                numbers = list(inspect.signature(method).parameters.values())[1:]
                least = sum(number.default is number.empty for number in numbers)
                yield from (f"{method.action}/{n}" for n in range(least, len(numbers) + 1))


def settings():
    prefix = Settings.model_config["env_prefix"]
    for name, field in Settings.model_fields.items():
        yield field.validation_alias or f"{prefix}{name.upper()}"


def metrics():
    for metric in REGISTRY.collect():
        if metric.name.startswith("birdtable_"):
            yield f"{metric.name} {metric.type}"
            for sample in metric.samples:
                if "pool" in sample.labels:
                    yield f"{metric.name} pool={sample.labels['pool']}"


def command_line():
    root = typer.main.get_command(app)
    yield from (flag for each in root.params for flag in each.opts)
    for name, command in root.commands.items():
        yield name
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"{name} argument {n}: {each.name}" for n, each in enumerate(arguments, 1))
        for each in command.params:
            flags = (*each.opts, *each.secondary_opts)
            yield from (f"{name} {flag}" for flag in flags if flag.startswith("-"))
    for command in app.registered_commands:
        name = command.callback.__name__.replace("_", "-")
        for parameter, hint in get_type_hints(command.callback).items():
            choices = get_args(hint) if get_origin(hint) is Literal else ()
            yield from (f"{name} {parameter}={choice}" for choice in choices)
    # These two take any player's name as well, so their type cannot list ours.
    yield from (f"arena {side}={name}" for side in ("challenger", "opponent") for name in BUILT_IN)


def _public(owner):
    declared = {*vars(owner), *getattr(owner, "__annotations__", ())}
    return (name for name in declared if not name.startswith("_"))


def python_names():
    """Those that docs/architecture.md promises."""
    for module, name in _PYTHON_NAMES:
        found = getattr(import_module(module), name, None)
        if inspect.isclass(found):
            yield name
            yield from (f"{name}.{member}" for member in _public(found))
        elif found is not None:
            yield f"{module}.{name}"


def surface(bot):
    parts = {
        "slash commands": slash_commands(bot),
        "button actions": button_actions(bot),
        "settings": settings(),
        "metrics": metrics(),
        "command line": command_line(),
        "python names": python_names(),
    }
    return {name: sorted(set(lines)) for name, lines in parts.items()}


def _names(part, line):
    """What a line is about, as a changelog would write it: the line, and each start of it."""
    if part == "metrics":
        line = re.sub(r" counter$", "_total", line)
    prefix = {"command line": "birdtable ", "button actions": "bt:"}.get(part, "")
    ends = (found.start() for found in re.finditer(r"(?<=\w)[ :/.=]|$", line))
    return {prefix + line[:end] for end in ends}


def dropped_in_silence(part, then, now, changelog):
    """The lines that are gone, but for those whose lost name the changelog has in backticks.

    Naming something that is still there, such as `/play`, excuses no loss within it.
    """
    kept = {name for line in now for name in _names(part, line)}
    excused = set(re.findall(r"`([^`\n]+)`", changelog)) - kept
    return [line for line in then if line not in now and not _names(part, line) & excused]
