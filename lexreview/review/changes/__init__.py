"""The kinds of change, one module each, and the view of a wordnet that they act on."""
