"""The games' rules, views, records and computer players. They use no Discord, database or clock."""

# This package exports nothing. docs/architecture.md lists the names that are public.
__all__: list[str] = []
