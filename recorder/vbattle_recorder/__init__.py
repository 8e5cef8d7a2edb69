"""The database, its migrations, and replay files."""
