"""The errata file: indented JSON, with each case's latest version."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import msgspec

from benchmarks import codec
from benchmarks.errata.models import Erratum
from benchmarks.errata.shapes import Row, as_expected
from benchmarks.formats.json_stream import JsonStream
from benchmarks.formats.reading import BadFile, SourceFile

FORMAT = "harness-lab-errata/1"
MAX_BYTES = 32 << 20


def exported(benchmark: str = "") -> bytes:
    errata = Erratum.objects.latest_versions().order_by("benchmark", "suite", "case", "digest")
    return written(map(_row, errata.filter(benchmark=benchmark) if benchmark else errata))


def _row(one: Erratum) -> Row:
    was, expected = one.correction.was, one.correction.expected
    return Row(*one.definition, one.kind, one.reason, was, expected and as_expected(expected))  # type: ignore[arg-type]


def written(rows: Iterable[Row]) -> bytes:
    return msgspec.json.format(codec.encode({"format": FORMAT, "errata": list(rows)})) + b"\n"


def read(source: BinaryIO, name: str) -> list[Row]:
    file = SourceFile(Path(name), name)
    if source.seek(0, 2) > MAX_BYTES:
        raise BadFile(file, f"an errata file holds at most {MAX_BYTES >> 20} MB.")
    source.seek(0)
    stream, marker, rows = JsonStream(file, source, False), "", None
    if stream.peek() == "{":
        for key in stream.keys():  # noqa: SIM118 - not a dict
            if key == "format":
                marker = stream.value(str, '"format"')
            elif key == "errata":
                rows = [*(rows or ()), *stream.items(Row, "erratum")]
            else:
                stream.skip()
        stream.finish()
    if marker != FORMAT or rows is None:
        raise BadFile(file, f'is not an errata file, which holds "format": "{FORMAT}" and a list "errata".')
    return rows
