"""simcord's channel, made to look like a chat that only interaction tokens reach."""

from collections import Counter
from contextlib import contextmanager

import discord

from tests.harness import simulator
from tests.harness.club import controls, is_page
from tests.harness.loopback.payloads import GUEST_PERMISSIONS

NO_SUCH_SERVER = 4242 << 22
_USUAL = discord.Permissions(attach_files=True, embed_links=True, use_external_apps=True)


def disguised(chat, person, where="group DM", denied=0):
    """While this is open, the chat's interactions come by way of that person's installation.

    In a server, its members lack the permissions whose bits are `denied`.
    """
    channel, installer = str(chat.id), str(person.id)

    def disguise(payload):
        if payload["channel_id"] != channel:
            return
        payload["authorizing_integration_owners"] = {"1": installer}
        if where == "commands only":
            payload["authorizing_integration_owners"] = {"0": str(NO_SUCH_SERVER)}
        if where != "group DM":
            payload["guild_id"] = payload["channel"]["guild_id"] = str(NO_SUCH_SERVER)
            payload["guild"] = {"id": str(NO_SUCH_SERVER), "locale": "en-US", "features": []}
            payload["app_permissions"] = GUEST_PERMISSIONS
            held = int(payload["member"]["permissions"])
            payload["member"]["permissions"] = str((held | _USUAL.value) & ~denied)
            return
        del payload["guild_id"], payload["guild_locale"]
        payload["user"] = payload.pop("member")["user"]
        payload.get("message", {}).pop("guild_id", None)
        payload.update(context=2, channel={"id": channel, "type": 3, "owner_id": installer})

    return simulator.payloads_changed(disguise)


@contextmanager
def guest_chat(club, where="group DM", denied=0):
    """Only Ann has installed the app. On leaving, checks that Discord would have allowed it all."""
    channel, start = str(club.channel.id), len(club.env.http_requests)
    with disguised(club.channel, club.ann, where, denied):
        yield
    requests = club.env.http_requests[start:]
    forbidden = [channel, *(str(person.dm.id) for person in club.people if person is not club.ann)]
    assert [r.path for r in requests if r.path.split("/")[2] in forbidden] == []
    follow_ups = [r for r in requests if r.method == "POST" and r.path.startswith("/webhooks/")]
    assert max(Counter(r.path for r in follow_ups).values(), default=0) <= 5
    assert all(request.json["flags"] & 64 for request in follow_ups), "public ones may be hidden"
    for message in club.messages():
        assert not any(file["filename"] == "hand.png" for file in message.attachments)


def button(message, action):
    """The id of this message's one button for an action."""
    ids = (part.get("custom_id", "") for part in controls(message))
    (found,) = (each for each in ids if each.split(":")[1:2] == [action])
    return found


def _reader(message):
    return int(message.interaction_metadata["user"]["id"])


def panel(club, person):
    """Their newest private hand, if it is still there."""
    mine = (
        message
        for message in club.env.backend.messages[club.channel.id].values()
        if message.is_ephemeral and is_page(message) and _reader(message) == person.id
    )
    return max(mine, key=lambda message: message.id, default=None)


async def play_as_guests(club, turns=1000):
    """Each taps My hand at the start of their turn, as someone back from another chat would."""
    table = await club.table()
    last, seat = table.turns + turns, None
    while table.is_open and table.turns < last:
        if seat != table.to_act:
            seat, board = table.to_act, club.board()
            hand = await club.at(table, seat).press(board, button(board, "hand"))
        person = club.at(table, seat)
        await club.move_by_taps(table, club.good_move(table), hand)
        before, table = table, await club.services.store.load(table.id)
        assert table.step > before.step
        hand = panel(club, person)
    return table
