"""Turns a tool's raw result into blocks that a person can read. Nothing is evaluated and nothing raises."""

from benchmarks.readable.blocks import Attachment, Data, Readable, Text, readable
from benchmarks.readable.values import Verbatim, indented

__all__ = ["Attachment", "Data", "Readable", "Text", "Verbatim", "indented", "readable"]
