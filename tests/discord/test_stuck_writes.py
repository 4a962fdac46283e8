"""A write that hangs or fails must not hold up a later one that matters more."""

import asyncio
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import pytest

from cogs.delivery.renderer import Renderer
from cogs.delivery.sender import Sender
from cogs.messages.draft import Draft, Embed
from cogs.pictures.picture import Picture
from tests.harness import simulator
from tests.harness.club import controls
from tests.harness.guests import button, guest_chat, panel
from tests.harness.positions import cubirds

THREE = ("2 robin owl toucan", "2 duck parrot owl", "2 magpie warbler owl")


def has_moves(message):
    return any(c["custom_id"].startswith(("bt:move:", "bt:pick:")) for c in controls(message))


@contextmanager
def hung_edit(club, message_id, seconds):
    edit, hit = Sender.edit, []

    async def slow(self, post, *a, **k):
        if post.message_id == message_id and not hit:
            hit.append(1)
            await asyncio.sleep(seconds)
        return await edit(self, post, *a, **k)

    with patch.object(Sender, "edit", slow), simulator.publisher_may_wait(club.env):
        yield hit


async def test_a_hung_edit_of_a_waiting_hand_does_not_hold_up_their_turn(club):
    await club.start(cubirds(THREE), pace="blitz")
    with hung_edit(club, club.cat.hand.id, 290) as hit:
        await club.play(2)
        assert hit
        await club.wait(5)
        assert has_moves(club.cat.hand)


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (400, 0)])
async def test_a_failed_edit_of_a_waiting_hand_does_not_hold_up_their_turn(club, status, code):
    await club.start(cubirds(THREE), pace="live")
    edits = f"/channels/{club.cat.dm.id}/*"
    club.env.inject_error("PATCH", edits, status=status, code=code, times=None)
    await club.play(1)
    await club.wait(45)
    await club.play(1)
    assert has_moves(club.cat.hand)


@pytest.mark.parametrize(("status", "code"), [(404, 10008), (401, 50027)])
async def test_a_guest_whose_panel_cannot_be_edited_gets_a_dm(club, status, code):
    with guest_chat(club):
        await club.start(cubirds())
        table = await club.table()
        ann = await club.ann.press(club.board(), button(club.board(), "hand"))
        await club.move_by_taps(table, "lay robin 1 left", ann)
        table = await club.table()
        assert table.to_act == 1
        _, posts = await club.services.store.load_with_posts(table.id)
        token = posts.panel[club.ann.id].token.secret
        club.env.inject_error(
            "PATCH", f"/webhooks/*/{token}/*", status=status, code=code, times=None
        )
        before = {m.id for m in club.ann.dms}
        bob = await club.bob.press(club.board(), button(club.board(), "hand"))
        while table.to_act == 1:
            await club.move_by_taps(table, club.good_move(table), bob)
            table, bob = await club.table(), panel(club, club.bob)
        assert table.to_act == 0
        assert not has_moves(panel(club, club.ann))
        assert {m.id for m in club.ann.dms} - before


async def test_my_hand_is_not_held_up_by_an_edit_of_the_old_panel(club):
    club.bob.close_dms()
    table = await club.start(cubirds(), pace="blitz")
    old = await club.bob.press(club.board(), f"bt:hand:{table.id}")
    with hung_edit(club, old.id, 290) as hit:
        await club.play(1)
        assert hit and club.pings()
        simulator.emit(club.env, club.bob.event(club.board(), f"bt:hand:{table.id}"))
        await club.wait(5)
        assert has_moves(panel(club, club.bob))


async def test_a_guests_my_hand_is_not_held_up_by_an_edit_of_the_table(club):
    with guest_chat(club):
        table = await club.start(cubirds(), pace="live")
        ann = await club.ann.press(club.board(), button(club.board(), "hand"))
        await club.wait(10)
        with hung_edit(club, club.board().id, 290) as hit:
            preview = await club.ann.tap(ann, "2 robins")
            place = next(c for c in controls(preview) if c["label"].startswith("Row 1 left"))
            simulator.emit(club.env, club.ann.event(preview, place["custom_id"]))
            await club.wait(5)
            assert hit
            simulator.emit(club.env, club.bob.event(club.board(), f"bt:hand:{table.id}"))
            await club.wait(5)
            assert panel(club, club.bob)


async def test_a_picture_that_cannot_reach_the_worker_costs_no_other_message_its_own(expect_error):
    def draft(draw):
        return Draft(embeds=[Embed(picture=Picture("a.png", "", draw))])

    expect_error("a drawing worker")
    renderer = Renderer(own_process=True)
    try:
        bad, good = draft(lambda: b"A lambda cannot be pickled."), draft(partial(bytes, 3))
        rendered = await asyncio.gather(renderer.render(bad), renderer.render(good))
        rendered.append(await renderer.render(good))
    finally:
        await renderer.close()
    assert [len(each.uploads) for each in rendered] == [0, 1, 1]
