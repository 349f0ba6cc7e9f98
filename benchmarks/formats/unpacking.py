"""A zip that the user gave stands for the folder that it holds."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from benchmarks.formats.archives import Archive, is_zip
from benchmarks.formats.reading import BadFile, SourceFile

_DOCUMENT_SUFFIXES = (".eval", ".xlsx")
_DOCUMENT_MEMBERS = ({"[Content_Types].xml"}, {"_journal/start.json"}, {"header.json", "summaries.json"})
_CLUTTER = ("node_modules", "__MACOSX")
_CHUNK = 1 << 20


def parts_of(name: str) -> list[str]:
    return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]


def as_walked(names: Iterable[str], chosen: int = 0) -> list[str]:
    """Those that a walk of the same folder would find, in its order. The user chose the first `chosen` parts."""

    def visible(name: str) -> bool:
        parts = parts_of(name)
        return bool(parts) and not any(part.startswith(".") or part in _CLUTTER for part in parts[chosen:])

    def place(name: str) -> tuple[list[str], str]:
        *folders, file = parts_of(name)
        return folders, file

    return sorted(filter(visible, names), key=place)


@contextmanager
def unpacked(
    files: Sequence[SourceFile], scratch: Path, check: Callable[[], None] = lambda: None
) -> Iterator[list[SourceFile]]:
    """The files, with each named zip replaced by its members, which lie under `scratch` for the time being.

    A zip within a folder or another zip stays as it is. `check` is called often, and may raise to stop.
    """
    with TemporaryDirectory(prefix="unpacked-", dir=scratch, ignore_cleanup_errors=True) as folder:
        found: list[SourceFile] = []
        for number, file in enumerate(files):
            try:
                found += _members(file, Path(folder, str(number)), check) if file.named else [file]
            except OSError as error:
                raise BadFile(file, f"cannot be read or unpacked ({error.strerror}).") from error
        yield found


def _members(file: SourceFile, folder: Path, check: Callable[[], None]) -> list[SourceFile]:
    with file.path.open("rb") as stream:
        if file.name.lower().endswith(_DOCUMENT_SUFFIXES) or not is_zip(stream.read(4)):
            return [file]
    with Archive(file) as archive:
        if any(marks <= archive.members.keys() for marks in _DOCUMENT_MEMBERS):
            return [file]
        if not (names := as_walked(archive.members)):
            raise BadFile(file, "is a zip with no files in it.")
        folder.mkdir()
        if sum(archive.members[name].file_size for name in names) > shutil.disk_usage(folder).free:
            raise BadFile(file, "there is not enough free disk space to unpack it.")
        root = _root(file, names)
        members = []
        for number, name in enumerate(names):
            members.append(SourceFile(folder / str(number), "/".join([*root, *parts_of(name)])))
            with archive.open(name) as source, members[-1].path.open("wb") as target:
                while chunk := source.read(_CHUNK):
                    check()
                    target.write(chunk)
        return members


def _root(file: SourceFile, names: list[str]) -> tuple[str, ...]:
    """Folder names can name a model or a judge, so a zip without a single top folder lends its own name."""
    path = PurePosixPath(file.name)
    tops = {tuple(parts_of(name)[:-1][:1]) for name in names}
    return path.parent.parts if len(tops) == 1 and all(tops) else (*path.parent.parts, path.stem)
