"""Variance across repeats, and comparison of two runs."""
