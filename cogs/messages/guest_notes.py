"""What the one who opens a guest table is told about it, in private."""

from dataclasses import replace

from bot.connecting.application import invite_link
from bot.tables.venue import Absence
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Draft
from cogs.messages.text import lines
from cogs.messages.welcome import opponents_draft
from games.base import View
from games.words import tr


def full_version_text(absence: Absence, application_id: int) -> str:
    remedies: dict[Absence, str] = {
        "not_a_member": tr(
            "For ratings and hands by DM, someone who runs this server can [invite me]({link}).",
            link=f"<{invite_link(application_id)}>",
        ),
        "private_thread": tr("For ratings and hands by DM, mention me here before the next game."),
        "voice": tr("For ratings and hands by DM, a moderator can give me Connect here."),
    }
    return lines(tr("I can't post here by myself, so this game is casual."), remedies[absence])


def hidden_lobby_draft(ui: GameUI[View]) -> Draft:
    text = tr(
        "Discord showed that lobby only to you, so I have closed it. To play with friends here, "
        "you need Send Messages and Use External Apps. You can still play a computer:"
    )
    return replace(opponents_draft(ui, with_friends=False), content=text)
