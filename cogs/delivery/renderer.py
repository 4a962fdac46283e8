"""Turns a draft into Discord's JSON and files, drawing its pictures off the event loop."""

import asyncio
import io
from collections import OrderedDict
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import discord
import orjson
from discord.http import MultipartParameters

from bot.workers.pool import BusyError, Pool
from cogs.messages.draft import Draft, Embed, digest
from cogs.pictures.picture import Picture, draw_all

T = TypeVar("T")

_PUBLIC_KEPT = 100
_SHORT_QUEUE = 4
_QUEUE = 100_000  # No picture is refused. `Overload` keeps the queue short.


class Upload(NamedTuple):
    filename: str
    description: str | None
    content: bytes


class Rendered(NamedTuple):
    payload: dict[str, Any]
    uploads: Sequence[Upload] | None = None  # None for what is not a message

    def parameters(self, fields: dict[str, Any], kind: int = 0) -> MultipartParameters:
        """Fresh for each call, as sending uses the files up. `kind` wraps it as a callback."""
        payload = {**self.payload, **fields}
        files = [
            discord.File(io.BytesIO(content), name, description=description)
            for name, description, content in self.uploads or ()
        ]
        if self.uploads is not None:
            payload["attachments"] = [file.to_dict(index) for index, file in enumerate(files)]
        body = {"type": kind, "data": payload} if kind else payload
        if not files:
            return MultipartParameters(body, None, None)
        parts = [
            {"name": f"files[{index}]", "value": content, "filename": name}
            for index, (name, _, content) in enumerate(self.uploads or ())
        ]
        json = {"name": "payload_json", "value": orjson.dumps(body).decode()}
        return MultipartParameters(None, [json, *parts], files)


class Renderer:
    def __init__(self, own_process: bool) -> None:
        self._drawing = 0  # This many jobs are queued or running.
        self.caught_up = asyncio.Event()
        self.caught_up.set()
        # A thread would take turns with the event loop for the interpreter, and slow every tap.
        self._pool = Pool("drawing", int(own_process), queue=_QUEUE, timeout=20.0, niceness=0)
        self._public: OrderedDict[str, asyncio.Task[bytes | None]] = OrderedDict()

    async def close(self) -> None:
        await self._pool.close()

    async def render(self, draft: Draft) -> Rendered:
        """Every picture that it shows is uploaded: Discord may drop those that are not."""
        pictures = [embed.picture for embed in draft.embeds if embed.picture]
        drawn = await self._drawn(pictures) if pictures else []
        if draft.without_pictures and not all(drawn):
            return _in_words(draft.without_pictures(), draft.content)
        uploads = [
            Upload(picture.filename, picture.alt, png)
            for picture, png in zip(pictures, drawn, strict=True)
            if png
        ]
        shown = {upload.filename for upload in uploads}
        if draft.file:
            uploads.append(Upload(draft.file[0], None, draft.file[1]))
        return Rendered(message_json(draft, shown), uploads)

    async def _drawn(self, pictures: Sequence[Picture]) -> list[bytes | None]:
        """A message's own pictures take one trip to the worker, beside any that are shared."""
        shared = [self._shared(picture) if picture.public else None for picture in pictures]
        private = [picture for picture in pictures if not picture.public]
        pngs = await self.draw(partial(draw_all, private)) if private else None
        own = iter(pngs or ())
        return [await asyncio.shield(each) if each else next(own, None) for each in shared]

    def _shared(self, picture: Picture) -> "asyncio.Task[bytes | None]":
        source = digest(picture.draw, picture.language)
        drawing = self._public.pop(source, None)
        if drawing is None or (drawing.done() and drawing.result() is None):
            drawing = asyncio.create_task(self.draw(picture.png))
        self._public[source] = drawing
        if len(self._public) > _PUBLIC_KEPT:
            self._public.popitem(last=False)
        return drawing

    async def draw(self, draw: Callable[[], T]) -> T | None:
        self._drawing += 1
        if self._drawing > _SHORT_QUEUE:
            self.caught_up.clear()
        try:
            return await self._pool.run(draw)
        except BusyError:
            return None  # The drawing failed, so the words go alone.
        finally:
            self._drawing -= 1
            if self._drawing <= _SHORT_QUEUE:
                self.caught_up.set()


def _in_words(words: Draft, content: str) -> Rendered:
    return Rendered(message_json(replace(words, content=content)), [])


def message_json(draft: Draft, shown: Container[str] = ()) -> dict[str, Any]:
    """With the pictures whose files are `shown`."""
    return {
        "content": draft.content,
        "embeds": [_embed_json(embed, shown) for embed in draft.embeds],
        "components": [{"type": 1, "components": row} for row in draft.rows],
        "allowed_mentions": {"parse": [], "users": [str(each) for each in draft.mentions]},
    }


def _embed_json(embed: Embed, shown: Container[str]) -> dict[str, Any]:
    json: dict[str, Any] = {"color": embed.colour}
    for key, value in (("title", embed.title), ("description", embed.text), ("url", embed.url)):
        if value:
            json[key] = value
    if embed.fields:
        json["fields"] = [{"name": name, "value": value} for name, value in embed.fields]
    if embed.footer:
        json["footer"] = {"text": embed.footer}
    if embed.picture and embed.picture.filename in shown:
        url = f"attachment://{embed.picture.filename}"
        json["image"] = {"url": url, "description": embed.picture.alt}
    return json
