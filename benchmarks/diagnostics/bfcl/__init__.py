"""BFCL's verdicts, examined. docs/diagnostics-bfcl.md gives the rules."""

from benchmarks.diagnostics.bfcl.examining import examine

__all__ = ["examine"]
