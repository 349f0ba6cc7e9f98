"""Inspect logs, in either container."""
