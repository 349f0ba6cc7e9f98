"""The lines of a text file, with progress and a limit on their length."""

import io
import json
from collections.abc import Iterator

from benchmarks.formats.json_stream import CHUNK_BYTES, MAX_RECORD_CHARACTERS
from benchmarks.formats.reading import BadFile, SourceFile


def text_lines(file: SourceFile, *, newline: str, progress: bool = True) -> Iterator[str]:
    """`newline` is as for `open`. Lines keep their endings."""
    number = told = unreported = 0
    try:
        with file.path.open("rb", buffering=CHUNK_BYTES) as source:
            encoding = json.detect_encoding(source.read(4))
            source.seek(0)
            text = io.TextIOWrapper(source, encoding, "surrogatepass", newline)
            while line := text.readline(MAX_RECORD_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise BadFile(file, f"is over the limit of {MAX_RECORD_CHARACTERS:,} characters in line {number}.")
                unreported += len(line)
                if progress and unreported >= CHUNK_BYTES:
                    position = source.tell()
                    file.on_read(position - told)
                    told, unreported = position, 0
                yield line
            if progress:
                file.on_read(source.tell() - told)
    except UnicodeDecodeError as error:
        number += 1 + error.object.count(b"\n", 0, error.start)
        raise BadFile(file, f"is not valid {error.encoding.upper()} in line {number}; save it as UTF-8.") from error
    except OSError as error:
        raise BadFile(file, f"cannot be read ({error.strerror}).") from error
