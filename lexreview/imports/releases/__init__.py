"""Writing a release unseen, switching to it, and clearing old ones away."""
