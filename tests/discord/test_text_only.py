"""Text only holds for every private message, whatever made it."""

from tests.harness import daily
from tests.harness.club import controls, text
from tests.harness.finding import find
from tests.harness.ladder import beat
from tests.harness.touring import every_command, press_everything


def is_decorated(message):
    return bool(message.embeds) or any(
        "emoji" in each for part in controls(message) for each in (part, *part.get("options", ()))
    )


async def test_no_private_message_has_an_embed_a_picture_or_an_emoji_on_a_button(club):
    ann = club.ann
    await beat(club, ann, club.bob)
    assert not is_decorated(await ann.slash("preferences", text_only=True))
    known = {message.id for message in ann.dms}
    await daily.store_deal(club)
    _, panel = await daily.finish(club, ann)
    await daily.press(ann, panel, "daily-results")
    await find(ann, game="astrobirdz")
    await find(club.cat, game="astrobirdz")
    await club.start(players=[ann, club.bob])
    await every_command(club, ann, "cubirds")
    await press_everything(ann, await ann.slash("help"), most=40)
    await club.wait(150)  # A reminder comes.
    in_channel = club.env.backend.messages[club.channel.id].values()
    private = [m for m in (*in_channel, *ann.dms) if m.id not in known]
    private = [m for m in private if m in ann.dms or (m.is_ephemeral and m.visible_to(ann.id))]
    assert len(private) > 30
    assert [text(message) for message in private if is_decorated(message)] == []
    assert not [file for m in private for file in m.attachments if file["filename"].endswith("png")]
    assert is_decorated(club.board())
    await ann.slash("preferences", text_only=False)
    assert is_decorated(await ann.slash("rules", game="cubirds"))
