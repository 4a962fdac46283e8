"""Failures whose messages are written for the person who meets them."""

from games.words import tr


class RefusalError(Exception):
    """A player's request that changed nothing. The message says why, and what to do."""


class StorageError(RefusalError):
    """The database could not be read or written. `cause` is for the operator."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return tr(
            "I can't use my database just now (it may be full or busy), so nothing changed. "
            "Your game is safe. Please try again in a moment."
        )


class UncertainWriteError(StorageError):
    """A write was sent and no reply came, so it may or may not have been stored."""

    def __str__(self) -> str:
        return tr(
            "I lost touch with my database, so I can't tell whether that went through. "
            "Your game is safe. In a moment, check your hand with `/hand` before you try again."
        )


class UnknownButtonError(RefusalError):
    def __str__(self) -> str:
        return tr("I don't know that button, so it did nothing. `/help` lists what I can do.")


class UnreadableTableError(RefusalError):
    def __init__(self, table_id: int) -> None:
        super().__init__(table_id)
        self.table_id = table_id


class DamagedTableError(UnreadableTableError):
    def __str__(self) -> str:
        return tr("This table's saved game is damaged. Use `/play` to start a new one.")


class NewerTableError(UnreadableTableError):
    """A sound row that this version does not understand, and so must leave as it is."""

    def __str__(self) -> str:
        return tr(
            "That table was saved by a newer version of Birdtable, so I have left it as it "
            "is. Ask whoever runs this bot to upgrade it."
        )


class SetupError(Exception):
    """Something the operator must put right, in one sentence."""


class InUseError(SetupError):
    """Another process holds the database, or a shard, and may be about to let go."""
