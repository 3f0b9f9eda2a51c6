"""Lemmas and names: folding, choosing and searching them."""
