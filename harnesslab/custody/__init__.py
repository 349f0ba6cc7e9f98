"""Backups: the archive, writing one, restoring one, and the one taken before an upgrade."""
