"""What has gone wrong around a table, in words for its players and their moderators."""

from collections.abc import Sequence

from bot.tables.model import Obstacle, Table
from cogs.messages.text import countdown, lines
from games.words import listed, tr, tr_plural

_USUAL: tuple[Obstacle, ...] = ("view_channel", "send_messages", "embed_links", "attach_files")


def _permissions(obstacles: Sequence[Obstacle]) -> list[str]:
    names = {
        "view_channel": tr("View Channel"),
        "send_messages": tr("Send Messages"),
        "send_messages_in_threads": tr("Send Messages in Threads"),
        "create_public_threads": tr("Create Public Threads"),
        "embed_links": tr("Embed Links"),
        "attach_files": tr("Attach Files"),
    }
    return [names[each] for each in (_USUAL if "no_access" in obstacles else obstacles)]


def cannot_start(obstacles: Sequence[Obstacle]) -> str:
    missing = _permissions(obstacles)
    return tr_plural(
        "I need the {permissions} permission here before a game can start. "
        "Ask a moderator to grant it.",
        "I need the {permissions} permissions here before a game can start. "
        "Ask a moderator to grant them.",
        len(missing),
        permissions=listed(missing),
    )


def obstacle_text(table: Table) -> str:
    channel = f"<#{table.channel_id}>"
    if "locked" in table.obstacles:
        return "⚠️ " + tr(
            "I can't show the table in {channel}: the thread is locked. "
            "A moderator can put that right. Meanwhile `/table` and `/hand` still work.",
            channel=channel,
        )
    missing = _permissions(table.obstacles)
    return "⚠️ " + tr_plural(
        "I can't show the table in {channel}: I need the {permissions} permission. "
        "A moderator can put that right. Meanwhile `/table` and `/hand` still work.",
        "I can't show the table in {channel}: I need the {permissions} permissions. "
        "A moderator can put that right. Meanwhile `/table` and `/hand` still work.",
        len(missing),
        channel=channel,
        permissions=listed(missing),
    )


def hidden_hand_text() -> str:
    return tr(
        "No DM from me? Look in Discord's Message Requests. No cards in it? Turn on embeds in "
        "Discord's Chat settings, or use `/preferences text_only:True`."
    )


def unposted_text(table: Table) -> str:
    return "⚠️ " + tr(
        "I could not post your table in {channel}. Type `/table` there to show it.",
        channel=f"<#{table.channel_id}>",
    )


def deletion_text(table: Table) -> str:
    return "⚠️ " + tr(
        "Something keeps deleting the table in {channel}, so I post it less often. `/table` and "
        "`/hand` still work. A moderator can tell their cleaner bot to spare my messages.",
        channel=f"<#{table.channel_id}>",
    )


def restore_text(table: Table) -> str:
    """Warn of a restore for one round, so that every player sees it on their own turn."""
    if table.restored is None or table.turns >= table.restored.turn + len(table.seats):
        return ""
    return "⚠️ " + tr(
        "I was restored from a backup {when}, so this table went back to where it stood then. "
        "Older buttons no longer work.",
        when=countdown(table.restored.at),
    )


def _lost_channel_text(table: Table) -> str:
    since = table.lost_channel_on_turn
    if since is None or table.turns >= since + len(table.seats):
        return ""
    if table.venue.is_gone:
        return tr("This game's channel is gone. It goes on here, and with `/hand`.")
    if not table.venue.bot_can_post:  # The player may have no commands.
        return tr("Another table needed the chat. Your game goes on here, and with **My hand**.")
    return tr("Another table needed the channel. Your game goes on here, and with `/hand`.")


def warnings(table: Table, keeps_being_deleted: bool) -> str:
    if not table.is_open:
        return ""
    return lines(
        obstacle_text(table) if table.obstacles else "",
        deletion_text(table) if keeps_being_deleted and table.venue.has_channel else "",
        _lost_channel_text(table),
        restore_text(table),
    )
