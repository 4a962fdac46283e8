"""Turns a draft into Discord's JSON and files, drawing its pictures off the event loop."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bot.workers.pool import BusyError, Pool
from cogs.messages.draft import Draft, Embed
from cogs.pictures.picture import Picture

_BOARDS_KEPT = 300
_QUEUE = 100  # a third of a second's drawing. Past it text goes alone, before answers are deferred


class Upload(NamedTuple):
    filename: str
    description: str | None
    content: bytes


class Rendered(NamedTuple):
    payload: dict[str, Any]
    uploads: Sequence[Upload] | None  # None keeps the files that the message has
    complete: bool = True  # False if a picture failed


class Renderer:
    def __init__(self, own_process: bool = False) -> None:
        # A thread would take turns with the event loop for the interpreter, and slow every tap.
        self._pool = Pool("drawing", int(own_process), queue=_QUEUE, timeout=20.0, niceness=0)
        self._boards: OrderedDict[str, asyncio.Task[bytes | None]] = OrderedDict()

    async def close(self) -> None:
        await self._pool.close()

    def forget(self, table_id: int) -> None:
        self._boards.clear()

    async def render(self, draft: Draft, keep_pictures: bool = False) -> Rendered:
        pictures = [embed.picture for embed in draft.embeds if embed.picture]
        uploads = None
        shown = {picture.filename for picture in pictures}
        if not keep_pictures:
            drawings = [self._drawing(picture) for picture in pictures]
            drawn = [await drawing for drawing in drawings]
            uploads = [
                Upload(picture.filename, picture.alt, png)
                for picture, png in zip(pictures, drawn, strict=True)
                if png
            ]
            shown = {upload.filename for upload in uploads}
            if draft.file:
                uploads.append(Upload(draft.file[0], None, draft.file[1]))
        payload = {
            "content": draft.content,
            "embeds": [_embed_json(embed, shown) for embed in draft.embeds],
            "components": [{"type": 1, "components": row} for row in draft.rows],
            "allowed_mentions": {
                "parse": [],
                "users": [str(draft.mention)] if draft.mention else [],
            },
        }
        return Rendered(payload, uploads, len(shown) == len(pictures))

    def _drawing(self, picture: Picture) -> "asyncio.Future[bytes | None]":
        if not picture.public:
            return asyncio.create_task(self.draw(picture.png))
        source = picture.source
        if source not in self._boards:
            self._boards[source] = asyncio.create_task(self.draw(picture.png))
            if len(self._boards) > _BOARDS_KEPT:
                self._boards.popitem(last=False)
        return asyncio.shield(self._boards[source])

    async def draw(self, draw: Callable[[], bytes]) -> bytes | None:
        try:
            return await self._pool.run(draw)
        except BusyError:
            return None  # the text goes alone


def _embed_json(embed: Embed, shown: set[str]) -> dict[str, Any]:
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
