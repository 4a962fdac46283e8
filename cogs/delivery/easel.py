"""Turns a draft into Discord's JSON and files, drawing its pictures off the event loop."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from cogs.messages.draft import Draft, Embed, Picture

log = logging.getLogger(__name__)

_BOARDS_KEPT = 300


class Upload(NamedTuple):
    filename: str
    description: str | None
    content: bytes


class Rendered(NamedTuple):
    payload: dict[str, Any]
    uploads: Sequence[Upload] | None  # None keeps the files that the message has
    complete: bool = True  # False if a picture failed


class Easel:
    def __init__(self) -> None:
        # One thread: drawings then run in order, so a shared board is done before its next use.
        self._thread = ThreadPoolExecutor(1, "pictures")
        self._boards: OrderedDict[int, tuple[str, Future[bytes | None]]] = OrderedDict()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def forget(self, table_id: int) -> None:
        self._boards.pop(table_id, None)

    async def render(self, draft: Draft, keep_pictures: bool = False) -> Rendered:
        pictures = [embed.picture for embed in draft.embeds if embed.picture]
        uploads = None
        shown = {picture.filename for picture in pictures}
        if not keep_pictures:
            drawn = await self._draw_all(pictures)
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

    async def _draw_all(self, pictures: Sequence[Picture]) -> list[bytes | None]:
        drawings = [self._drawing(picture) for picture in pictures]
        for drawing in reversed(drawings):
            if not drawing.done():
                await asyncio.shield(asyncio.wrap_future(drawing))  # others may share it
        return [drawing.result() for drawing in drawings]

    def _drawing(self, picture: Picture) -> "Future[bytes | None]":
        if picture.shared_as is None:
            return self._thread.submit(_draw, picture)
        table_id, moment = picture.shared_as
        kept = self._boards.get(table_id)
        if kept is None or kept[0] != moment:
            kept = self._boards[table_id] = moment, self._thread.submit(_draw, picture)
            self._boards.move_to_end(table_id)
            if len(self._boards) > _BOARDS_KEPT:
                self._boards.popitem(last=False)
        return kept[1]


def _draw(picture: Picture) -> bytes | None:
    try:
        return picture.draw()
    except Exception as error:
        # Only its kind: the message could name a card in someone's hand.
        log.warning(
            "%s failed (%s), so the text goes alone", picture.filename, type(error).__name__
        )
        return None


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
