"""The database beyond the ORM: bulk writes, lookups, prepared queries, and SQLite's turns."""
