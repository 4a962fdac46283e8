"""Trying every command and button, to see what each says."""

from collections import deque

from tests.harness.club import controls

ENDS_THINGS = ("bt:forget:1", "bt:season:", "bt:resign")


async def tap(person, message, action):
    ids = (part["custom_id"] for part in controls(message))
    return await person.press(message, next(i for i in ids if i.startswith(f"bt:{action}:")))


async def press_everything(person, first, most=25):
    """Each kind of button that can be reached from this message, once."""
    waiting, seen = deque([first]), set()
    while waiting and len(seen) < most:
        message = waiting.popleft()
        for part in controls(message) if message else ():
            custom_id = part.get("custom_id", "")
            alive = message.id in person.club.env.backend.messages[message.channel_id]
            if alive and part["type"] == 2 and custom_id and custom_id not in seen:
                seen.add(custom_id)
                if not part.get("disabled") and not custom_id.startswith(ENDS_THINGS):
                    waiting.append(await person.press(message, custom_id))


async def every_command(club, person, game, is_admin=False):
    for command in club.env.bot.tree.walk_commands():
        needed = {p.name for p in getattr(command, "parameters", ()) if p.required}
        given = {"game": game, "member": club.people[1].member, "row": 1, "side": "left"}
        options = {name: given.get(name, "7 7") for name in needed}
        ends_things = command.name in ("leave", "stop", "bar", "daily", "create")
        if (
            hasattr(command, "callback")
            and not ends_things
            and (is_admin or not command.default_permissions)
        ):
            reply = await person.slash(command.qualified_name, **options)
            if reply and reply.is_ephemeral and not reply.attachments:
                await press_everything(person, reply, most=8)
