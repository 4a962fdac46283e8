"""What Discord would refuse and simcord lets through, checked on every request of every test."""

import json
import os
import re
from functools import cache
from pathlib import Path

import regex
from jsonschema_rs import Draft202012Validator

_BESIDE_CHECKOUT = Path(__file__).parents[3] / "shared/discord-api/openapi.json"
OPENAPI = Path(os.environ.get("DISCORD_OPENAPI") or _BESIDE_CHECKOUT)
_ONE_EMOJI = regex.compile(r"\p{Extended_Pictographic}\uFE0F?")


def counted(request):
    """Whether a call counts against the global limit."""
    return not request.path.startswith(("/interactions/", "/webhooks/"))


def message_of(request):
    body = request.json if isinstance(request.json, dict) else {}
    return body.get("data") or {} if request.path.endswith("/callback") else body


def check_request(request):
    _check_limits(message_of(request))
    _check_uploads(message_of(request))
    if request.json is not None and OPENAPI.is_file():
        _check_schema(request.method, request.path, request.json)


def _check_limits(message):
    assert len(message.get("choices", ())) <= 25
    rows = message.get("components") or []
    assert len(rows) <= 5
    for row in rows:
        parts = row.get("components") or [row["component"]]  # A form's label holds one.
        assert 1 <= len(parts) <= 5
        for part in parts:
            for emoji in filter(None, (p.get("emoji") for p in (part, *part.get("options", ())))):
                assert emoji.get("id") or _ONE_EMOJI.fullmatch(emoji["name"]), emoji
    for attachment in message.get("attachments") or ():
        assert attachment.get("description") or not attachment["filename"].endswith(".png")


def _check_uploads(message):
    """Discord may drop a file that an update does not bring, so each brings all that it shows."""
    if "embeds" in message or ("components" in message and "custom_id" not in message):
        shown = {embed["image"]["url"] for embed in message["embeds"] if "image" in embed}
        assert shown <= {f"attachment://{file['filename']}" for file in message["attachments"]}


def check_pictures(message):
    """No embed of a stored message points at a file that the message lacks."""
    files = {attachment["filename"] for attachment in message.attachments}
    for embed in message.embeds:
        if "image" in embed:
            assert embed["image"]["url"].rpartition("/")[2].partition("?")[0] in files


@cache
def _description():
    return json.loads(OPENAPI.read_text("utf-8"))


@cache
def _validator(method, route):
    paths = _description()["paths"]
    fitting = (p for p in paths if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", p), route))
    path = min((p for p in fitting if method in paths[p]), key=lambda p: p.count("{"))
    schema = paths[path][method]["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": _description()["components"]})


def _with_text_ids(value, key=None):
    if isinstance(value, dict):
        component = "type" in value and "custom_id" in value
        return {k: v if component and k == "id" else _with_text_ids(v, k) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_text_ids(item, key) for item in value]
    return str(value) if key in ("id", "recipient_id") and isinstance(value, int) else value


def _check_schema(method, path, body):
    route = re.sub(r"^(/(?:webhooks|interactions))/[^/]+/[^/]+", r"\1/1/t", path)
    route, body = re.sub(r"/\d+", "/1", route), _with_text_ids(body)
    error = next(_validator(method.lower(), route).iter_errors(body), None)
    assert error is None, f"{method} {route}: {error.instance_path}: {error.message[:300]}"
