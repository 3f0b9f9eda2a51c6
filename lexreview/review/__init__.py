"""Changes to a wordnet, and how people decide on them."""
