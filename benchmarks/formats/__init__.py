"""Files to records, one module or folder per harness."""

from benchmarks.formats.finding import find_files
from benchmarks.formats.reading import Recognised
from benchmarks.formats.registry import recognise

__all__ = ["Recognised", "find_files", "recognise"]
