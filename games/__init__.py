"""Rules, views, records and computer players. Knows no Discord, database or clock."""

__all__: list[str] = []  # no Python name is public: docs/architecture.md says what is
