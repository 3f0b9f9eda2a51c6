"""LexReview: find the relations that a wordnet lacks, and have lexicographers decide."""

__version__ = "0.1.0"
