"""File tools on a real folder. No path leaves it, follows a link or enters `.git`."""

import os
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from benchmarks.veritas.tools import Provider, ToolError, declare

MOST_FILES, MOST_BYTES, DEEPEST = 500, 200_000, 12
_MOVE = {"source": "str", "destination": "str The full new path, or an existing folder", "overwrite": "bool=false"}


class Files(Provider):
    tools = [
        declare("list_files", "List the files under a folder, with their sizes.", {"path": "str=."}, False),
        declare("read_file", "Read a text file. Paths are relative to the workspace.", {"path": "str"}, False),
        declare(
            "search_files",
            "Find the lines that hold some text, in any letter case.",
            {"text": "text", "glob": "str=* Which paths to search"},
            False,
        ),
        declare("write_file", "Create or replace a file, and its folders.", {"path": "str", "content": "text"}),
        declare("append_file", "Add text to the end of a file, as it is given.", {"path": "str", "content": "text"}),
        declare(
            "edit_file",
            "Replace a passage that occurs once in a file, or with `all` every occurrence.",
            {"path": "str", "old": "text", "new": "text", "all": "bool=false"},
        ),
        declare("move_file", "Move or rename a file or a folder. Missing folders are created.", _MOVE),
        declare("copy_file", "Copy a file or a folder. Missing folders are created.", _MOVE),
        declare("delete_file", "Delete a file, or a whole folder.", {"path": "str", "recursive": "bool=false"}),
    ]

    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir()

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        try:
            return super().call(name, arguments)
        except OSError as error:  # its own text would name the real folder
            raise ToolError(f"{error.strerror}.") from None

    def view(self) -> dict[str, Any]:
        return {"files": self.contents()}

    def contents(self, folder: Path | None = None) -> dict[str, str]:
        found = {}
        for entry in sorted(os.scandir(folder or self.root), key=lambda entry: entry.name):
            if entry.is_file(follow_symlinks=False):
                found[entry.path[len(str(self.root)) + 1 :]] = Path(entry).read_bytes().decode()
            elif entry.is_dir(follow_symlinks=False) and entry.name != ".git":
                found |= self.contents(Path(entry))
        return found

    def put(self, contents: Mapping[str, str | None]) -> None:
        """Writes files, and removes those given as None along with the folders that this empties."""
        places = {self.place(path): text for path, text in contents.items()}
        if any(text and len(text.encode()) > MOST_BYTES for text in places.values()):
            raise ToolError(f"A file holds at most {MOST_BYTES:,} bytes.")
        for place in (place for place, text in places.items() if text is not None):
            if place.is_dir() or any(parent.is_file() for parent in place.parents[: DEEPEST + 1]):
                raise ToolError(f"{self.name(place)} is a folder, or lies under a file.")
        for place, text in places.items():
            if text is not None:
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(text.encode())
            elif place.is_file():
                place.unlink()
                while (place := place.parent) != self.root and not any(place.iterdir()):
                    place.rmdir()

    def place(self, path: str) -> Path:
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if path.startswith(("/", "~")) or ".." in parts or "\\" in path or not path.isprintable():
            raise ToolError("A path is relative to the workspace and stays inside it.")
        if any(part.casefold().rstrip(". ") == ".git" for part in parts):
            raise ToolError("The .git folder is out of bounds.")
        if len(parts) > DEEPEST or any(len(part.encode()) > 200 for part in parts):
            raise ToolError("The path is too long.")
        place = self.root.joinpath(*parts)
        if os.path.realpath(place) != str(place):
            raise ToolError("Links are not followed.")
        return place

    def name(self, place: Path) -> str:
        return place.relative_to(self.root).as_posix()

    def list_files(self, path: str) -> list[dict[str, Any]]:
        return [{"path": name, "bytes": len(text.encode())} for name, text in self._under(path).items()]

    def read_file(self, path: str) -> str:
        return self.place(path).read_bytes().decode()

    def search_files(self, text: str, glob: str) -> list[dict[str, Any]]:
        return [
            {"path": path, "line": number, "text": line}
            for path, content in self.contents().items()
            if fnmatchcase(path, glob) or fnmatchcase(f"./{path}", glob) or path.startswith(f"{glob.rstrip('/')}/")
            for number, line in enumerate(content.splitlines(), 1)
            if text.casefold() in line.casefold()
        ]

    def write_file(self, path: str, content: str) -> str:
        self.put({path: content})
        return f"Wrote {path}."

    def append_file(self, path: str, content: str) -> str:
        return self.write_file(path, (self.read_file(path) if self.place(path).exists() else "") + content)

    def edit_file(self, path: str, old: str, new: str, all: bool) -> str:
        text = self.read_file(path)
        count = text.count(old) if old else 0
        if count == 0 or (count > 1 and not all):
            raise ToolError(f"The passage occurs {count} times in {path}.")
        if count * len(new) > MOST_BYTES:
            raise ToolError(f"A file holds at most {MOST_BYTES:,} bytes.")
        return self.write_file(path, text.replace(old, new))

    def copy_file(self, source: str, destination: str, overwrite: bool) -> str:
        origin, target = self.place(source), self.place(destination)
        if target.is_dir() or (destination.endswith("/") and origin.is_file()):
            target /= origin.name
        if target.is_relative_to(origin):
            raise ToolError("The destination is the source, or lies inside it.")
        copies = {self.name(target / (self.root / p).relative_to(origin)): t for p, t in self._under(source).items()}
        present = self.contents()
        if not overwrite and (taken := copies.keys() & present.keys()):
            raise ToolError(f"{min(taken)} already exists.")
        if len(present | copies) > MOST_FILES:
            raise ToolError(f"The workspace holds at most {MOST_FILES} files.")
        self.put(copies)
        return f"Now at {self.name(target)}."

    def move_file(self, source: str, destination: str, overwrite: bool) -> str:
        moved = self._under(source)
        outcome = self.copy_file(source, destination, overwrite)
        self.put(dict.fromkeys(moved))
        return outcome

    def delete_file(self, path: str, recursive: bool) -> str:
        if self.place(path).is_dir() and not recursive:
            raise ToolError(f"{path} is a folder; deleting it needs `recursive`.")
        self.put(dict.fromkeys(self._under(path)))
        return f"Deleted {path}."

    def _under(self, path: str) -> dict[str, str]:
        place = self.place(path)
        return self.contents(place) if place.is_dir() else {self.name(place): self.read_file(path)}
