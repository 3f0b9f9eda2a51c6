"""Bytes to plain records and back. Knows no Django."""
