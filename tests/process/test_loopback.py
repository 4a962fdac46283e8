"""The yardstick itself: the loopback Discord enforces its rules."""

import json
from unittest.mock import patch

import aiohttp
import discord
import pytest

from tests.harness.loopback.confinement import TOKEN
from tests.harness.loopback.limits import Limits
from tests.harness.loopback.payloads import BOT_USER, USER_INSTALL
from tests.harness.loopback.refusals import RefusedError
from tests.harness.loopback.world import World


class Clock:
    seconds = 0.0

    def __call__(self):
        return self.seconds


@pytest.fixture
def clock(rig):
    """Discord's time, which moves only when it is told to."""
    rig.world.now = Clock()
    return rig.world.now


@pytest.fixture
async def call(rig, clock):
    base, headers = f"http://127.0.0.1:{rig.discord.port}", {"Authorization": f"Bot {TOKEN}"}
    async with aiohttp.ClientSession(base, headers=headers) as session:

        async def call(method, path, upload=None, **body):
            sent = {"json": body}
            if upload:
                sent = {"data": aiohttp.FormData({"payload_json": json.dumps(body)})}
                sent["data"].add_field("files[0]", b"content", filename=upload)
            async with session.request(method, f"/api/v10{path}", **sent) as response:
                read = response.json if "json" in response.content_type else response.text
                return response.status, await read(), response.headers

        yield call


def callback(interaction):
    return f"/interactions/{interaction.id}/{interaction.token}/callback?with_response=1"


def webhook(rig, party, pressed=None):
    """The path of an interaction that has been answered."""
    tap = rig.world.issue_token(party.people[0], party.channel_id, pressed)
    tap.acknowledged_at, tap.original = tap.sent_at, pressed
    return f"/webhooks/1/{tap.token}"


def verdict(reply):
    status, body, _ = reply
    return status, body.get("code")


async def test_an_interaction_is_answered_once_and_within_three_seconds(rig, call):
    party, rig.world.answer_within = rig.party(), World().answer_within
    prompt, late = (
        rig.world.issue_token(party.people[0], party.channel_id, None, age) for age in (2.9, 3.1)
    )
    replies = [await call("POST", callback(each), type=5) for each in (prompt, prompt, late)]
    assert [body.get("code") for _, body, _ in replies] == [None, 40060, 10062]


async def test_a_token_edits_only_its_own_messages_for_fifteen_minutes(rig, call):
    party = rig.party()
    own, foreign = (rig.world.post(party.channel_id, {}, {}) for _ in range(2))
    fresh, old = (
        rig.world.issue_token(party.people[0], party.channel_id, own, age) for age in (840, 901)
    )
    for each in (fresh, old):
        each.acknowledged_at, each.original = each.sent_at, own
    _, follow_up, _ = await call("POST", f"/webhooks/1/{fresh.token}")
    edits = ((fresh, "@original"), (fresh, follow_up["id"]), (fresh, foreign.id), (old, own.id))
    replies = [await call("PATCH", f"/webhooks/1/{by.token}/messages/{m}") for by, m in edits]
    assert [body.get("code") for _, body, _ in replies] == [None, None, 10008, 50027]
    assert rig.discord.counted_calls == 0


async def test_a_channel_takes_five_calls_and_a_nonce_posts_once(rig, call):
    path = f"/channels/{rig.party().channel_id}/messages"
    replies = [await call("POST", path, nonce="same", enforce_nonce=True) for _ in range(6)]
    assert [status for status, _, _ in replies] == [200] * 5 + [429]
    assert [headers["X-RateLimit-Remaining"] for _, _, headers in replies] == list("432100")
    assert len(rig.world.messages) == 1


def test_the_fifty_first_call_of_a_second_is_refused():
    limits = Limits(Clock())
    for _ in range(50):
        limits.spend_global()
    with pytest.raises(RefusedError) as refused:
        limits.spend_global()
    assert refused.value.body["global"]


async def test_a_token_takes_five_calls_in_two_seconds(rig, call, clock):
    party = rig.party()
    path = webhook(rig, party, rig.world.post(party.channel_id, {}, {}))
    replies = [await call("POST", path) for _ in range(3)]
    replies += [await call("PATCH", f"{path}/messages/@original") for _ in range(3)]
    assert [status for status, _, _ in replies] == [200] * 5 + [429]
    assert [headers["X-RateLimit-Remaining"] for _, _, headers in replies] == list("432100")
    _, body, headers = replies[-1]
    assert (body["retry_after"], body["global"], "Via" in headers) == (2.001, False, True)
    assert (await call("POST", webhook(rig, party)))[0] == 200
    clock.seconds = 2
    assert (await call("POST", path))[0] == 200


async def test_a_channel_takes_thirty_follow_ups_a_minute_from_all_its_tokens(rig, call, clock):
    party = rig.party()
    assert {(await call("POST", webhook(rig, party)))[0] for _ in range(30)} == {200}
    clock.seconds = 45
    status, body, headers = await call("POST", webhook(rig, party))
    assert (status, body["retry_after"], headers["Retry-After"]) == (429, 15.001, "16")
    assert len(rig.world.messages) == 30
    editing = webhook(rig, party, next(iter(rig.world.messages.values())))
    assert (await call("PATCH", f"{editing}/messages/@original"))[0] == 200
    assert (await call("POST", webhook(rig, rig.party())))[0] == 200
    clock.seconds = 60
    assert (await call("POST", webhook(rig, party)))[0] == 200


async def test_faults_refuse_as_ordered_and_only_a_502_does_the_deed(rig, call):
    path = f"/channels/{rig.party().channel_id}/messages"
    rig.discord.inject("429", path, retry_after=1337)
    rig.discord.inject("cloudflare-429", path, retry_after=600)
    rig.discord.inject("refuse", path, status=403, code=40003)
    rig.discord.inject("502-after", path)

    status, body, headers = await call("POST", path)
    assert (status, round(body["retry_after"]), "Via" in headers) == (429, 1337, True)
    status, page, headers = await call("POST", path)
    assert (status, headers["Retry-After"], "Via" in headers) == (429, "600", False)
    assert page.startswith("<!DOCTYPE html>")
    assert verdict(await call("POST", path)) == (403, 40003)
    assert not rig.world.messages
    assert (await call("POST", path))[0] == 502
    assert len(rig.world.messages) == 1


@pytest.mark.parametrize("by", ["callback", "token", "channel"])
@pytest.mark.parametrize(("sends", "lost"), [("upload", 0), ("list", 0), ("[]", 1), ("nothing", 1)])
async def test_an_update_keeps_only_the_files_that_it_uploads_or_lists(rig, call, by, sends, lost):
    party, shows = rig.party(), {"embeds": [{"image": {"url": "attachment://board.png"}}]}
    messages = f"/channels/{party.channel_id}/messages"
    _, posted, _ = await call("POST", messages, "board.png", **shows)
    (message,) = rig.world.messages.values()
    upload = "board.png" if sends == "upload" else None
    listed = {"upload": [{"id": 0}], "list": posted["attachments"], "[]": []}
    body = {**shows, "attachments": listed[sends]} if sends in listed else shows
    if by == "callback":
        tap = rig.world.issue_token(party.people[0], party.channel_id, message)
        await call("POST", callback(tap), upload, type=7, data=body)
    else:
        path = f"{webhook(rig, party, message)}/messages" if by == "token" else messages
        await call("PATCH", f"{path}/{message.id}", upload, **body)
    assert (len(message.json["attachments"]), rig.discord.routes.lost_pictures) == (1 - lost, lost)


@pytest.mark.parametrize("place", ["private thread", "group DM", "server without the bot"])
async def test_a_token_reaches_where_the_bot_cannot_and_the_log_tells_which(rig, call, place):
    if place == "private thread":
        party = rig.party()
        rig.world.unreachable.add(party.channel_id)
    else:
        party = rig.guests(in_server=place != "group DM")
    command = rig.world.command(party.people[0], party.channel_id, "play")
    await call("POST", callback(command), type=4)
    await call("POST", f"/webhooks/1/{command.token}")
    await call("PATCH", f"/webhooks/1/{command.token}/messages/@original")
    messages = f"/channels/{party.channel_id}/messages"
    await call("POST", messages)
    await call("DELETE", f"{messages}/{command.original.id}")
    assert [(each.method, each.route, each.status) for each in rig.discord.call_log] == [
        ("POST", "callback", 200),
        ("POST", "follow-up", 200),
        ("PATCH", "token", 200),
        ("POST", "channel", 403),
        ("DELETE", "channel", 403),
    ]
    assert {each.channel_id for each in rig.discord.call_log} == {party.channel_id}
    assert rig.discord.refusals == {(403, 50001): 2}


async def test_only_a_user_install_is_held_to_five_follow_ups(rig, call, clock):
    for party, sixth in ((rig.guests(), (400, 40094)), (rig.party(), (200, None))):
        path = webhook(rig, party)
        assert {(await call("POST", path))[0] for _ in range(5)} == {200}
        clock.seconds += 2
        assert verdict(await call("POST", path)) == sixth


async def test_among_guests_only_the_installer_has_commands_and_takes_dms(rig, call):
    party = rig.guests(2)
    sent = [await call("POST", f"/channels/{p.dm_channel_id}/messages") for p in party.people]
    assert [verdict(reply) for reply in sent] == [(200, None), (403, 50278)]
    with pytest.raises(ValueError, match="cannot see the commands"):
        rig.world.command(party.people[1], party.channel_id, "play")


async def test_a_server_can_force_a_guests_replies_to_be_private(rig, call):
    party = rig.guests(in_server=True)
    rig.world.guest_channels[party.channel_id].forces_ephemeral = True
    command = rig.world.command(party.people[0], party.channel_id, "play")
    _, reply, _ = await call("POST", callback(command), type=4)
    assert reply["interaction"]["response_message_ephemeral"]
    assert command.original.reader is party.people[0]


@pytest.mark.parametrize("in_server", [False, True])
async def test_discord_py_reads_a_guests_press_as_allowed_by_the_installer(rig, call, in_server):
    party = rig.guests(2, in_server)
    installer, friend = party.people
    friend.locale = "fr"
    command = rig.world.command(installer, party.channel_id, "play")
    await call("POST", callback(command), type=4)
    with patch.object(rig.world.gateway, "dispatch") as dispatch:
        rig.world.press(friend, command.original, {"custom_id": "any"})
    state = discord.Client(intents=discord.Intents.none())._connection
    state.user = discord.ClientUser(state=state, data=BOT_USER)
    press = discord.Interaction(data=dispatch.call_args.args[2], state=state)
    assert (press.context.guild, press.context.private_channel) == (in_server, not in_server)
    assert (press.is_user_integration(), press.is_guild_integration()) == (False, False)
    assert dispatch.call_args.args[2]["authorizing_integration_owners"] == {"1": str(installer.id)}
    assert (press.user.id, press.locale) == (friend.id, discord.Locale.french)
    assert press.app_permissions.attach_files and not press.app_permissions.view_channel


async def test_only_a_new_message_or_a_true_reply_pings(rig, call):
    party = rig.guests()
    person = party.people[0]
    mention = {"content": f"<@{person.id}>", "allowed_mentions": {"users": [str(person.id)]}}
    reply, deferred = (rig.world.command(person, party.channel_id, "play") for _ in range(2))
    await call("POST", callback(reply), type=4, data=mention)
    await call("POST", callback(deferred), type=5)
    await call("PATCH", f"/webhooks/1/{deferred.token}/messages/@original", **mention)
    assert deferred.original.json["content"] == mention["content"]
    assert (reply.original.pinged, deferred.original.pinged) == ({person.id}, set())


async def test_the_application_lists_the_installs_that_it_allows(rig, call):
    async def installs():
        return list((await call("GET", "/applications/@me"))[1]["integration_types_config"])

    assert await installs() == ["0"]
    rig.world.installs.add(USER_INSTALL)
    assert await installs() == ["0", "1"]
