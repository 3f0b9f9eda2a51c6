"""Releases, their synsets and relations, and who may review which."""
