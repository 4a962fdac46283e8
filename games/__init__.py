"""The games' rules, views, records and computer players. They use no Discord, database or clock."""
