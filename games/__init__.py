"""Rules, views, records and computer players. Knows no Discord, database or clock."""
