"""What follows from verdicts: decisions, the view, and the status of each candidate."""
