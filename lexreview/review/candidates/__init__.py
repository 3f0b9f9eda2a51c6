"""Batches of candidates, and ways to narrow and group them."""
