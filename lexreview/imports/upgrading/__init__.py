"""Reading again what an earlier version stored."""
