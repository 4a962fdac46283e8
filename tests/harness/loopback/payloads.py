"""Discord's JSON for the things that the bot reads, with only the fields it needs."""

from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]

APPLICATION_ID = 1_000_000_000_000_000_001
# What the invite link asks for, and so all that the bot has in any server.
PERMISSIONS = "309237697536"
# What a user install has in a server without the bot, which lacks even View Channel.
GUEST_PERMISSIONS = "562949953863680"
_EXTERNAL_APPS = 1 << 50
LONG_AGO = "2024-01-01T00:00:00+00:00"
GUILD_INSTALL, USER_INSTALL = "0", "1"
_SERVER, _BOT_DM, _PRIVATE_CHANNEL = 0, 1, 2  # an interaction's contexts
_IN_GROUP_DMS = 1 << 14 | 1 << 15 | 1 << 17  # Embed Links, Attach Files and Mention Everyone
MANAGE_SERVER = 1 << 5
_EXTERNAL_EMOJIS = 1 << 18


def user(user_id: int, name: str) -> Json:
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None}


BOT_USER = {**user(APPLICATION_ID, "Birdtable"), "bot": True}
APPLICATION = {
    "id": str(APPLICATION_ID),
    "name": "Birdtable",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": user(1, "owner"),
    "verify_key": "",
    "flags": 0,
}


def application(installs: Iterable[str]) -> Json:
    asks = {
        GUILD_INSTALL: {"scopes": ["applications.commands", "bot"], "permissions": PERMISSIONS},
        USER_INSTALL: {"scopes": ["applications.commands"], "permissions": "0"},
    }
    config = {install: {"oauth2_install_params": asks[install]} for install in sorted(installs)}
    return {**APPLICATION, "integration_types_config": config}


def member(of: Json) -> Json:
    return {"user": of, "roles": [], "joined_at": LONG_AGO, "flags": 0, "permissions": PERMISSIONS}


def text_channel(channel_id: int) -> Json:
    return {
        "id": str(channel_id),
        "type": 0,
        "name": f"games-{channel_id % 1000}",
        "position": 0,
        "permission_overwrites": [],
    }


def thread(thread_id: int, guild_id: int, parent_id: int, name: str) -> Json:
    ids = {
        "id": thread_id,
        "guild_id": guild_id,
        "parent_id": parent_id,
        "owner_id": APPLICATION_ID,
    }
    return {**{key: str(value) for key, value in ids.items()}, "type": 11, "name": name}


def dm_channel(channel_id: int, recipient: Json) -> Json:
    return {"id": str(channel_id), "type": 1, "recipients": [recipient]}


def in_server(guild_id: int, channel_id: int, person: Json) -> Json:
    """Where an interaction came from. The permissions say nothing of the bot's own access."""
    return {
        "context": _SERVER,
        "guild_id": str(guild_id),
        "guild": {"id": str(guild_id), "locale": "en-US", "features": []},
        "guild_locale": "en-US",
        "channel": text_channel(channel_id),
        "member": member(person),
        "app_permissions": PERMISSIONS,
    }


def in_guest_server(guild_id: int, channel_id: int, person: Json, allowed: bool) -> Json:
    """The person may use external apps there only if `allowed`."""
    where = in_server(guild_id, channel_id, person)
    where["member"]["permissions"] = str(int(PERMISSIONS) | _EXTERNAL_APPS * allowed)
    return {**where, "app_permissions": GUEST_PERMISSIONS}


def in_bot_dm(channel_id: int, person: Json) -> Json:
    return {
        "context": _BOT_DM,
        "channel": dm_channel(channel_id, person),
        "user": person,
        "app_permissions": str(_IN_GROUP_DMS | _EXTERNAL_EMOJIS),
    }


def in_group_dm(channel_id: int, person: Json, people: list[Json]) -> Json:
    channel = {"id": str(channel_id), "type": 3, "name": None, "icon": None, "recipients": people}
    return {
        "context": _PRIVATE_CHANNEL,
        "channel": {**channel, "owner_id": people[0]["id"]},
        "user": person,
        "app_permissions": str(_IN_GROUP_DMS),
    }


def guild(guild_id: int, channel_ids: Iterable[int]) -> Json:
    return {
        "id": str(guild_id),
        "name": f"Club {guild_id >> 22 & 0xFFFF}",
        "owner_id": "1",
        "unavailable": False,
        "member_count": 100,
        "roles": [{"id": str(guild_id), "name": "@everyone", "permissions": PERMISSIONS}],
        "members": [member(BOT_USER)],
        "channels": [text_channel(channel_id) for channel_id in channel_ids],
    }


def blank_message(message_id: int, channel_id: int, flags: int) -> Json:
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": BOT_USER,
        "type": 0,
        "flags": flags,
        "timestamp": LONG_AGO,
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
    }


def attachment(attachment_id: int, filename: str, size: int) -> Json:
    url = f"http://127.0.0.1/attachments/{attachment_id}/{filename}"
    return {"id": attachment_id, "filename": filename, "size": size, "url": url, "proxy_url": url}
