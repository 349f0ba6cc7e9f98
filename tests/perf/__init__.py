"""The side-by-side speed benchmark: `python -m tests.perf --help`. Pytest collects nothing here."""
