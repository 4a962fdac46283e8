"""A message with files, as discord.py's transport wants it."""

import io
import secrets
from typing import Any

import aiohttp
import discord
import orjson
from discord.http import MultipartParameters

from cogs.delivery.renderer import Rendered

_BOUNDARY = secrets.token_hex(16)


def parameters(message: Rendered, extra: dict[str, Any], kind: int = 0) -> MultipartParameters:
    """Fresh for each call, as sending uses the files up. `kind` wraps it as a callback."""
    payload = {**message.payload, **extra}
    files = [
        discord.File(io.BytesIO(content), name, description=description)
        for name, description, content in message.uploads or ()
    ]
    if message.uploads is not None:
        payload["attachments"] = [file.to_dict(index) for index, file in enumerate(files)]
    body = {"type": kind, "data": payload} if kind else payload
    if not files:
        return MultipartParameters(body, None, None)
    parts: list[dict[str, Any]] = [{"name": "payload_json", "value": orjson.dumps(body).decode()}]
    parts += (
        {
            "name": f"files[{index}]",
            "value": upload.content,
            "filename": upload.filename,
            "content_type": "application/octet-stream",
        }
        for index, upload in enumerate(message.uploads or ())
    )
    return MultipartParameters(None, parts, files)


class InOnePiece:
    """A session that sends these parts with one write. aiohttp would make three for each."""

    def __init__(self, session: aiohttp.ClientSession, parts: list[dict[str, Any]]) -> None:
        self._session, self._parts = session, parts

    def request(self, method: str, url: str, **options: Any) -> Any:
        pieces = []
        for part in self._parts:
            head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{part["name"]}"'
            if "filename" in part:
                head += f'; filename="{part["filename"]}"'
            kind, value = part.get("content_type", "application/json"), part["value"]
            content = value.encode() if isinstance(value, str) else value
            pieces += [f"{head}\r\nContent-Type: {kind}\r\n\r\n".encode(), content, b"\r\n"]
        options["data"] = b"".join([*pieces, f"--{_BOUNDARY}--\r\n".encode()])
        options["headers"]["Content-Type"] = f"multipart/form-data; boundary={_BOUNDARY}"
        return self._session.request(method, url, **options)
