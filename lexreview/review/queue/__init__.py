"""Who is asked what: cards, their keys, and answers to many at once."""
