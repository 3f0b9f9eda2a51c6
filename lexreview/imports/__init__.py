"""Bringing wordnets in, from a file to the release that is live."""
