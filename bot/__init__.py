"""Tables, storage, settings, the Discord client and the command line."""

__all__: list[str] = []  # no Python name is public: docs/architecture.md says what is
