"""A running count of what the bot has sent, by the things that a turn is charged for."""

from dataclasses import astuple, dataclass

from tests.harness.loopback import reading
from tests.harness.loopback.model import Files, Message
from tests.harness.loopback.payloads import Json


@dataclass
class Sent:
    follow_ups: int = 0
    hands_as_follow_ups: int = 0
    pictures: int = 0
    boards: int = 0  # hands and tables, sent or redrawn
    boards_in_words: int = 0  # of those, the ones left with no picture at all
    boards_with_old_pictures: int = 0  # and the ones that only kept what they had

    def note(self, message: Message, body: Json, files: Files) -> None:
        uploaded = sum(name.endswith(".png") for name in files)
        self.pictures += uploaded
        if body.get("embeds") and reading.turn_shown(message):
            pictured = any(name.endswith(".png") for name in message.filenames)
            self.boards += 1
            self.boards_in_words += not pictured
            self.boards_with_old_pictures += pictured and not uploaded

    def note_follow_up(self, message: Message) -> None:
        self.follow_ups += 1
        self.hands_as_follow_ups += bool(message.reader and reading.turn_buttons(message))

    def since(self, earlier: "Sent") -> "Sent":
        pairs = zip(astuple(self), astuple(earlier), strict=True)
        return Sent(*(now - then for now, then in pairs))
