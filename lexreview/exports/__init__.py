"""Accepted relations to files."""
