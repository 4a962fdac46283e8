"""Turns a draft into Discord's JSON and files, drawing its pictures off the event loop."""

import asyncio
import io
import time
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

import discord
import orjson
from cachetools import Cache, LRUCache, TTLCache
from discord.http import MultipartParameters

from bot.tasks import Tasks
from bot.workers.pool import BusyError, Pool
from cogs.messages.draft import Draft, Embed, digest, fits_as_text
from cogs.pictures.picture import Picture, draw_all, warm_up

T = TypeVar("T")
Drawing = asyncio.Future[bytes | None]
Kept = Cache[object, tuple[str, Drawing]]  # Each drawing is kept with a digest of its source.

_JSON, _BYTES = "application/json", "application/octet-stream"
_TIMEOUT = 20.0
_PUBLIC_KEPT, _HANDS_KEPT, _HAND_KEPT_FOR = 100, 2000, 600.0
_BATCH, _SHORT_QUEUE = 48, 8


class Upload(NamedTuple):
    filename: str
    description: str | None
    content: bytes


class Rendered(NamedTuple):
    payload: dict[str, Any]
    uploads: Sequence[Upload] | None = None  # This is None if it is not a message.

    def parameters(self, fields: dict[str, Any], kind: int = 0) -> MultipartParameters:
        """Make the body afresh, as sending uses its files up. `kind` wraps it as a callback."""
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
            {"name": f"files[{index}]", "value": content, "filename": name, "content_type": _BYTES}
            for index, (name, _, content) in enumerate(self.uploads or ())
        ]
        json = {"name": "payload_json", "value": orjson.dumps(body).decode(), "content_type": _JSON}
        return MultipartParameters(None, [json, *parts], files)


class Renderer:
    def __init__(
        self, own_process: bool, first_pictures: Sequence[Callable[[], bytes]] = ()
    ) -> None:
        """The worker draws `first_pictures` as it starts, to load the fonts and the art."""
        self._queue: list[tuple[Picture, Drawing]] = []  # The batch being drawn is at its head.
        self._tasks = Tasks()
        self.caught_up = asyncio.Event()
        self.caught_up.set()
        # A thread would take turns with the event loop for the interpreter, and slow every tap.
        self._pool = Pool(
            "drawing",
            int(own_process),
            queue=10,
            timeout=_TIMEOUT,
            niceness=0,
            prepare=partial(warm_up, first_pictures),
        )
        self._public: Kept = LRUCache(_PUBLIC_KEPT)
        self._hands: Kept = TTLCache(_HANDS_KEPT, _HAND_KEPT_FOR, time.monotonic)

    async def ready(self) -> None:
        with suppress(BusyError):  # The pool has logged why, and each picture tries again.
            await self._pool.ready()

    async def close(self) -> None:
        await self._pool.close()
        await self._tasks.cancel(after=1.0)

    async def render(self, draft: Draft) -> Rendered:
        """Every picture that it shows is uploaded: Discord may drop those that are not."""
        pictures = [embed.picture for embed in draft.embeds if embed.picture]
        drawn = [await asyncio.shield(each) for each in list(map(self._png, pictures))]
        if draft.without_pictures and not all(drawn):
            return Rendered(message_json(draft.without_pictures()), [])
        uploads = [
            Upload(picture.filename, picture.alt, png)
            for picture, png in zip(pictures, drawn, strict=True)
            if png
        ]
        shown = {upload.filename for upload in uploads}
        if draft.file:
            uploads.append(Upload(draft.file[0], None, draft.file[1]))
        return Rendered(message_json(draft, shown), uploads)

    def _png(self, picture: Picture) -> Drawing:
        """Queue a picture, unless it is a recent public one, or the last of the same hand."""
        reusable = picture.public or picture.owner
        source = digest(picture.shows or picture.draw, picture.language) if reusable else ""
        kept, key = (self._public, source) if picture.public else (self._hands, picture.owner)
        drawn_from, drawing = kept.get(key, (None, None))
        if drawing is None or drawn_from != source or (drawing.done() and not drawing.result()):
            drawing = asyncio.get_running_loop().create_future()
            if not self._queue:
                self._tasks.spawn(self._draw_queue())
            self._queue.append((picture, drawing))
            if len(self._queue) > _SHORT_QUEUE:
                self.caught_up.clear()
            if reusable:
                kept[key] = source, drawing
        return drawing

    async def _draw_queue(self) -> None:
        """Pictures go to the worker in batches, since a trip costs as much as a drawing."""
        await asyncio.sleep(0)  # The next player's hand is a round behind the mover's.
        while batch := self._queue[:_BATCH]:
            pngs = await self._draw_all([picture for picture, _ in batch])
            for (_, drawing), png in zip(batch, pngs, strict=True):
                drawing.set_result(png)
            del self._queue[: len(batch)]
            if len(self._queue) <= _SHORT_QUEUE:
                self.caught_up.set()

    async def _draw_all(self, pictures: Sequence[Picture]) -> Sequence[bytes | None]:
        pngs = await self.draw(partial(draw_all, pictures))
        if pngs or len(pictures) == 1:
            return pngs or [None]
        # One picture that fails must not cost other messages theirs, unless all of them hang.
        until = time.monotonic() + _TIMEOUT
        return [await self.draw(p.png) if time.monotonic() < until else None for p in pictures]

    async def draw(self, draw: Callable[[], T]) -> T | None:
        try:
            return await self._pool.run(draw)
        except BusyError:
            return None  # The drawing failed, so the words go alone.


def message_json(draft: Draft, shown: Container[str] = ()) -> dict[str, Any]:
    """Return the message as JSON, with the pictures whose files are `shown`."""
    as_text = draft.plain and fits_as_text(draft)
    roles = {"roles": [str(draft.role)]} if draft.role else {}
    return {
        "content": draft.as_text() if as_text else draft.content,
        "embeds": [] if as_text else [_embed_json(embed, shown) for embed in draft.embeds],
        "components": [{"type": 1, "components": row} for row in draft.rows],
        "allowed_mentions": {"parse": [], "users": [str(each) for each in draft.mentions], **roles},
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
