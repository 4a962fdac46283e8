"""Failures whose messages are written for the person who meets them."""


class RefusalError(Exception):
    """A player's request that changed nothing. The message says why, and what to do."""


class StorageError(RefusalError):
    """The database could not be read or written. `cause` is for the operator."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            "I can't use my database just now (it may be full or busy), so nothing changed. "
            "Your game is safe. Please try again in a moment."
        )
        self.cause = cause


class UnreadableTableError(RefusalError):
    def __init__(self, table_id: int) -> None:
        super().__init__("This table's saved game is damaged. Use `/play` to start a new one.")
        self.table_id = table_id


class SetupError(Exception):
    """Something the operator must put right, in one sentence."""
