"""People: users, roles, one-time links and the event log."""
