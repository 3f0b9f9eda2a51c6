"""Backups: every table and stored file in one zip, which any supported database can restore."""
