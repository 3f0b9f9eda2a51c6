"""Candidates, the queue, verdicts, decisions and flags."""
