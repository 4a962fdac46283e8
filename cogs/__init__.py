"""Discord: commands and buttons in; embeds, pictures and wording out."""

__all__: list[str] = []  # no Python name is public: docs/architecture.md says what is
