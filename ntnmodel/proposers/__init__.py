"""One module for each kind of candidate, and what they share."""
