"""Harness Lab's own export. It is only recognised here: it holds audits, so `adjudication` reads it."""

from benchmarks.formats.format import Format
from benchmarks.formats.reading import Reading

NAME = "export"
MARK = "harnesslab_export"
VERSION = 1

FORMAT = Format(
    title="Harness Lab export",
    role_of=lambda head: NAME if MARK in head.object_keys else None,
    readings=lambda claims, found: [Reading(NAME, [claim.file]) for claim in claims],
)
