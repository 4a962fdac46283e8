"""What a release promises to keep, as sets of lines that a later one must still have."""

import inspect
from typing import Literal, get_args, get_origin, get_type_hints

import typer.main
from prometheus_client import REGISTRY

from bot.cli import app
from bot.settings import Settings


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
            yield from (f"{here}: takes {number}" for number in allowed)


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
    for name, command in typer.main.get_command(app).commands.items():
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


def surface(bot):
    parts = {
        "slash commands": slash_commands(bot),
        "button actions": button_actions(bot),
        "settings": settings(),
        "metrics": metrics(),
        "command line": command_line(),
    }
    return {name: sorted(set(lines)) for name, lines in parts.items()}
