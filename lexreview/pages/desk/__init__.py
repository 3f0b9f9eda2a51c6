"""The lexicographer's pages."""
