"""People, their one-time links, and the audit trail."""
