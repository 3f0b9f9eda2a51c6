"""Wordnet files to plain records."""
