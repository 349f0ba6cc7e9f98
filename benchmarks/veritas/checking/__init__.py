"""Proves a task valid, by running attempts whose truth is known without its gates."""
