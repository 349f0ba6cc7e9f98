"""From the paths that a user gave to the files under them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from benchmarks.formats.reading import SourceFile
from benchmarks.formats.registry import FORMATS
from harnesslab.errors import Refusal

_PARTS_KEPT = 6


def find_files(paths: Sequence[Path]) -> list[SourceFile]:
    """Each file once, in a stable order."""
    found: dict[Path, SourceFile] = {}
    try:
        for given in paths:
            for file in _files_for(Path(os.path.abspath(given))):  # noqa: PTH100 - resolving would rename links
                if file.named or file.path not in found:
                    found[file.path] = file
    except OSError as error:
        raise Refusal(f"{error.filename}: cannot be read ({error.strerror}).") from error
    return list(found.values())


def named_file(path: Path) -> SourceFile:
    """One file, whatever lies beside it."""
    if not path.is_file():
        raise Refusal(f"{path}: {'is not a regular file' if path.exists() else 'no such file'}.")
    return SourceFile(path, os.fsencode(path.name).decode(errors="replace"), named=True)


def _files_for(given: Path) -> Iterator[SourceFile]:
    if given.is_dir():
        folders = [given]
    elif given.is_file():
        yield SourceFile(given, _name(given, given), named=True)
        folders = [folder for known in FORMATS for folder in known.companions(given)]
    else:
        raise Refusal(f"{given}: {'is not a regular file' if given.exists() else 'no such file or folder'}.")
    for folder in folders:
        for path in _walk(folder) if folder.is_dir() else [folder]:
            yield SourceFile(path, _name(path, folder))


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _raise(error: OSError) -> NoReturn:
    raise error


def _name(path: Path, given: Path) -> str:
    kept = max(len(path.relative_to(given.parent).parts), _PARTS_KEPT)
    return os.fsencode("/".join(path.parts[1:][-kept:])).decode(errors="replace")
