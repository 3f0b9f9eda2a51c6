"""What people say, and undoing it."""
