"""Which synset of one release is which of another."""
