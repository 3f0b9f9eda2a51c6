"""Arrays in memory and on disk. Nothing here knows what a wordnet is."""
