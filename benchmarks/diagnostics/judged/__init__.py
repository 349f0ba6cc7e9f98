"""The examiner for runs scored by a judge, and for any benchmark without an examiner of its own."""

from benchmarks.diagnostics.judged.examiner import examine

__all__ = ["examine"]
