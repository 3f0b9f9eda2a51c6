"""Taking a wordnet's decisions, marks and flags along to its next release."""
