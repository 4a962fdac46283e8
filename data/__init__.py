"""What ships and never changes at run time: deck files and art."""

__all__: list[str] = []  # no Python name is public: docs/architecture.md says what is
