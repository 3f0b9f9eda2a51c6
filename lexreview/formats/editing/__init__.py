"""Changes to a maintainer's own XML that leave the rest of its bytes alone."""
