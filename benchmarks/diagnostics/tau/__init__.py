"""Diagnostics for τ²-bench and the original τ-bench."""

from benchmarks.diagnostics.tau.examiner import examine

__all__ = ["examine"]
