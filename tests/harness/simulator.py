"""Every use of simcord's private names, in one place."""

import asyncio
import sys
from contextlib import contextmanager
from copy import deepcopy
from types import SimpleNamespace
from unittest.mock import patch

from simcord import Env, components, gateway, interactions, results
from simcord.backend import Backend, serializers
from simcord.backend.errors import BackendError
from simcord.backend.models import Message
from simcord.http import client, router
from simcord.results import InteractionResult

Env._settle_internal.__kwdefaults__["idle"] = 0.001
Env.settle.__defaults__ = (None, 0.001)
_schedule_timer = Env._schedule_timer


def _copied(value):
    """A quicker `deepcopy`, for what is nearly always JSON."""
    kind = type(value)
    if kind is dict:
        return {key: _copied(item) for key, item in value.items()}
    if kind is list:
        return [_copied(item) for item in value]
    return value if value is None or kind in (str, int, bool) else deepcopy(value)


components.deepcopy = serializers.deepcopy = results.deepcopy = _copied
gateway.copy = router.copy = SimpleNamespace(deepcopy=_copied)


def _edit_without_pinging(backend, channel_id, message_id, *changes, **more):
    """Discord notifies nobody of a mention that an edit adds, or that fills a deferred reply."""
    pinged = list(backend.get_message(channel_id, message_id).ping_user_ids)
    message = _edit_message(backend, channel_id, message_id, *changes, **more)
    message.ping_user_ids = pinged
    return message


_edit_message, Backend.edit_message = Backend.edit_message, _edit_without_pinging


def _only_brief_timers_run_in_real_time(env, record, *rest):
    """The rest wait for `advance_time`, so that a slow machine changes no test's outcome."""
    if record.when - env._virtual_time < 0.5:
        _schedule_timer(env, record, *rest)


@contextmanager
def simulated_time():
    with patch.object(Env, "_schedule_timer", _only_brief_timers_run_in_real_time):
        yield


@contextmanager
def payloads_changed(change):
    """While this is open, `change` may edit each interaction before it is sent."""
    usual = interactions.base_payload

    def changed(*args, **kwargs):
        record, payload = usual(*args, **kwargs)
        change(payload)
        return record, payload

    with patch.object(interactions, "base_payload", changed):
        yield


def restart_ids(env):
    """Give what is made next the same ids in every release, as stored fixtures name them."""
    (millisecond,) = env.backend._sequences
    env.backend._sequences[millisecond] = 10_000


def plant(env, **fields):
    """A message that the bot posted in an earlier life."""
    message = Message(author_id=env.backend.bot_user.id, timestamp="2026-01-01T00:00:00Z", **fields)
    env.backend.messages.setdefault(message.channel_id, {})[message.id] = message
    return message


def forget_history(env):
    """Drop what the simulator itself keeps of every message and call."""
    backend = env.backend
    logs = (
        backend.http_requests,
        backend.transcript,
        backend.interaction_tokens,
        backend._sequences,
    )
    backend._reserved_ids.clear()
    for kept in (*logs, backend.interactions, backend.cdn._blobs, *backend.messages.values()):
        kept.clear()


def forget_person(env, user_id):
    """Drop what the simulator keeps of someone, without telling the bot."""
    backend = env.backend
    for guild in backend.guilds.values():
        guild.members.pop(user_id, None)
    dm = backend.dm_channels.pop(user_id)
    backend.messages.pop(dm, None)
    del backend.users[user_id], backend.channels[dm]


def as_bot(env):
    """A context in which the monotonic clock is the simulated one, as it is for the bot."""
    return env._bot_scope()


@contextmanager
def publisher_may_wait(env):
    """Without this, simcord never settles while the publisher awaits a slow message or answer."""

    def parked(wait, callers):
        def waiting(awaited):
            if sys._getframe(1).f_code.co_name not in callers:
                return wait(awaited)
            return env.external_wait(wait(awaited), reason="a slow message")

        return waiting

    with (
        patch("asyncio.Event.wait", parked(asyncio.Event.wait, {"_converge"})),
        patch("asyncio.Lock.__aenter__", parked(asyncio.Lock.__aenter__, {"_write"})),
    ):
        yield


@contextmanager
def slow_sends(env, seconds):
    """A new message takes `seconds(channel_id)` to arrive."""
    send = env.bot.http.send_message

    async def slowly(channel_id, **how):
        await asyncio.sleep(seconds(channel_id))
        return await send(channel_id, **how)

    with patch.object(env.bot.http, "send_message", slowly), publisher_may_wait(env):
        yield


@contextmanager
def interfering(env, matches, refusal=None, seconds=0):
    """Each call that `matches(method, path, body, files)` is slow, or gets a (status, code)."""

    def wrapped(request):
        async def interfered(self, route, *args, **how):
            form, files = how.get("form") or how.get("multipart"), how.get("files") or ()
            body = router.parse_form(form, [])[0] if form else how.get("json") or how.get("payload")
            if matches(route.method, client._path_of(route.url), body or {}, files):
                hits.append(route.method)
                await asyncio.sleep(seconds)
                if refusal:
                    client._raise_for(BackendError(*refusal, "Refused"))
            return await request(self, route, *args, **how)

        return interfered

    hits, http, webhooks = [], client.FakeHTTPClient, client.FakeWebhookAdapter
    with (
        patch.object(http, "request", wrapped(http.request)),
        patch.object(webhooks, "request", wrapped(webhooks.request)),
        publisher_may_wait(env),
    ):
        yield hits


@contextmanager
def new_messages():
    """Give a list of each message that is made while this is open, even if it is later deleted."""
    made, create = [], Backend.commit_message

    def noting(*args, **kwargs):
        made.append(create(*args, **kwargs))
        return made[-1]

    with patch.object(Backend, "commit_message", noting):
        yield made


async def dispatch(env, event, *args):
    """An event that discord.py raises itself, such as a lost connection."""
    with env._bot_scope():
        env.bot.dispatch(event, *args)
    await env.settle()


def press_event(env, user_id, message, custom_id, values=None):
    """A press that a client could send late, twice or forged. `deliver` sends it."""
    backend = env.backend
    data = {"custom_id": custom_id, "component_type": 2}
    if values is not None:
        data |= {"component_type": 3, "values": values}
    record, payload = _event(env, 3, user_id, message.channel_id, data)
    payload["message"] = dict(serializers.message_payload(backend, message))
    record.source_message_id = message.id
    return record, payload


def command_event(env, user_id, channel_id, name, **options):
    given = [
        {"name": key, "type": 5 if value is True else 3, "value": value}
        for key, value in options.items()
    ]
    return _event(
        env, 2, user_id, channel_id, {"id": "1", "name": name, "type": 1, "options": given}
    )


def _event(env, kind, user_id, channel_id, data):
    guild_id = env.backend.get_channel(channel_id).guild_id
    return interactions.base_payload(
        env.backend, type=kind, channel_id=channel_id, guild_id=guild_id, user_id=user_id, data=data
    )


def emit(env, event):
    env.backend.emit("INTERACTION_CREATE", event[1])
    return InteractionResult(env, event[0])


async def deliver(env, *events):
    """Send these at the same instant, and wait until the bot has nothing left to do."""
    results = [emit(env, event) for event in events]
    await env.settle()
    return results
