"""From signals to pools of rival targets, and to a confidence in each."""
