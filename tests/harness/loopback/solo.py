"""One person does all that needs the search: a hint, a game against hard, and its review."""

from tests.harness.loopback import reading
from tests.harness.loopback.model import Message
from tests.harness.loopback.party import Party
from tests.harness.loopback.process import until

_PATIENCE = 900.0  # A bot with a tenth of a core may have to compile first.


async def hard_game_with_hint_and_review(party: Party) -> Message:
    """Return the review."""
    world, (person,) = party.world, party.people
    await party.open_game("cubirds", computers=1, level="hard")
    await party.wait_for_hand()
    hand = party.game.hand
    world.press(person, hand, reading.doing(hand, "hint"))
    await until(lambda: "💡" in str(party.game.hand.json), "the hint", _PATIENCE)
    await party.play()
    asked = world.command(person, party.channel_id, "review")

    def review() -> Message | None:
        shown = asked.followed_by or asked.original
        return shown if shown and shown.filenames else None

    await until(review, "the review", _PATIENCE)
    return review()
