"""What becomes of any form: repeats, stale pages, refusals and what was typed."""
