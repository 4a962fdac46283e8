"""A press at a guest table has one response, which the table and a hand must share."""

import asyncio
from unittest.mock import patch

from bot.errors import StorageError
from bot.times import MINUTE
from bot.workers.pool import BusyError, Pool
from cogs.delivery.renderer import Renderer
from tests.harness import simulator
from tests.harness.club import control, labels, text
from tests.harness.guests import guest_chat, panel
from tests.harness.positions import astrobirdz


async def test_a_hand_never_replaces_a_table_that_was_slow_to_draw(club):
    render = Renderer.render

    async def slowly(renderer, draft):
        await asyncio.sleep(0 if draft.plain else 2)  # Words need no drawing.
        return await render(renderer, draft)

    with guest_chat(club), simulator.publisher_may_wait(club.env):
        await club.start(astrobirdz())
        hand = await club.ann.tap(club.board(), "My hand", "Go first")
        await club.wait(20 * MINUTE)  # no token is left to put a wrong message right
        start = len(club.env.http_requests)
        with patch.object(Renderer, "render", slowly):
            await simulator.deliver(club.env, club.ann.event(hand, control(hand, "green 5")))
            await club.wait(10)
        edits = [r for r in club.env.http_requests[start:] if r.path.endswith("@original")]
        assert edits
        assert not any("hand.png" in repr(request.json) for request in edits)
        assert "My hand" in labels(club.board())
        assert "Your hand" in text(panel(club, club.ann))


async def test_a_stored_press_is_not_called_undone_when_the_table_cannot_be_read(club):
    with guest_chat(club):
        await club.ann.slash("play", game="cubirds")
        with patch.object(club.services.store, "readable_in", side_effect=StorageError("gone")):
            join = club.bob.event(club.board(), control(club.board(), "Join"))
            (pressed,) = await simulator.deliver(club.env, join)
        assert pressed.deferred
        assert "Bob" in text(club.board())
        everything = club.env.backend.messages[club.channel.id].values()
        assert not any("nothing changed" in text(message) for message in everything)


async def test_a_table_whose_picture_fails_still_mentions_and_asks(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        hand = await club.ann.tap(club.board(), "My hand", "Go first")
        await club.wait(20 * MINUTE)
        with patch.object(Pool, "run", side_effect=BusyError):
            await club.ann.tap(hand, "green 5")
            assert (club.board().attachments, club.board().ping_user_ids) == ([], [club.bob.id])
            await club.ann.slash("pause")
        assert not club.board().attachments
        assert {"Agree", "More"} <= set(labels(club.board()))
