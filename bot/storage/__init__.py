"""The database: one store for SQLite and PostgreSQL."""
