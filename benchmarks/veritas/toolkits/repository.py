"""A real git repository, written through dulwich's object store: no process starts, so no hook or alias can run."""

import re
from datetime import UTC
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from dulwich.index import Index, commit_tree, index_entry_from_stat
from dulwich.object_store import DiskObjectStore
from dulwich.objects import Blob, Commit
from dulwich.refs import check_ref_format

from benchmarks.veritas.matching import moment
from benchmarks.veritas.tools import ToolError

Tree = dict[str, str]
_FILE_MODE = 0o100644


class Revision(NamedTuple):
    id: str
    message: str
    author: str
    parents: list["Revision"]
    files: Tree

    @property
    def short(self) -> str:
        return self.id[:7]


class Repository:
    """Only this object writes to `.git`, so it keeps what it wrote instead of reading it back."""

    def __init__(self, root: Path, now: str) -> None:
        self._root, self._git = root, root / ".git"
        for folder in ("objects/pack", "refs/heads", "refs/tags"):
            (self._git / folder).mkdir(parents=True)
        self._store: Any = DiskObjectStore(self._git / "objects")
        self._time = int(moment(now).replace(tzinfo=UTC).timestamp())
        self._blobs: dict[str, Any] = {}
        self.revisions: dict[str, Revision] = {}
        self.refs: dict[str, dict[str, Revision]] = {"heads": {}, "tags": {}}
        self.branch = "main"
        self.index: Tree = {}

    @property
    def head(self) -> Revision:
        return self.refs["heads"][self.branch]

    def record(self, message: str, files: Tree, parents: list[Revision], author: str = "Assistant") -> Revision:
        if clash := {str(folder) for path in files for folder in PurePosixPath(path).parents} & files.keys():
            raise ToolError(f"{min(clash)} would be both a file and a folder.")
        commit: Any = Commit()
        commit.tree = commit_tree(self._store, [(p.encode(), self._blob(t), _FILE_MODE) for p, t in files.items()])
        commit.parents = [parent.id.encode() for parent in parents]
        commit.author = commit.committer = f"{author} <dev@example.com>".encode()
        commit.author_time = commit.commit_time = self._time + len(self.revisions)
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = message.encode()
        self._store.add_object(commit)
        revision = Revision(commit.id.decode(), message, author, parents, dict(files))
        self.revisions[revision.id] = revision
        return revision

    def point(self, kind: str, name: str, revision: Revision | None) -> None:
        valid = re.fullmatch(r"\w[\w./+-]{0,99}", name, re.ASCII) and check_ref_format(f"x/{name}".encode())  # type: ignore[arg-type]
        nested = any(f"{name}/".startswith(f"{o}/") or o.startswith(f"{name}/") for o in self.refs[kind] if o != name)
        if not valid or nested or name == "HEAD" or "//" in name:
            raise ToolError(f"{name[:100]!r} is not a valid name.")
        path = self._git / "refs" / kind / name
        if revision is None:
            path.unlink()
            del self.refs[kind][name]
            while (path := path.parent) != self._git / "refs" / kind and not any(path.iterdir()):
                path.rmdir()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{revision.id}\n")
            self.refs[kind][name] = revision

    def save(self) -> None:
        (self._git / "HEAD").write_text(f"ref: refs/heads/{self.branch}\n")
        index: Any = Index(self._git / "index", read=False)
        for path, text in self.index.items():
            # The folder's times match no file's, so git compares contents.
            entry = index_entry_from_stat(self._root.stat(), self._blob(text), _FILE_MODE)
            entry.size = len(text.encode())
            index[path.encode()] = entry
        index.write()

    def find(self, ref: str) -> Revision:
        name, steps = re.findall(r"(?s)^([^~^]*)(.*)", ref)[0]
        by_id = [each for each in self.revisions.values() if len(name) >= 4 and each.id.startswith(name)]
        named = self.head if name == "HEAD" else self.refs["heads"].get(name) or self.refs["tags"].get(name)
        found = named or (by_id[0] if len(by_id) == 1 else None)
        for count in re.findall(r"[~^](\d*)", steps[:20]):
            for _ in range(min(int(count or 1), len(self.revisions))):
                found = found.parents[0] if found and found.parents else None
        if found is None or not re.fullmatch(r"(?:~\d{0,3}|\^){0,5}", steps):
            raise ToolError(f"There is no branch, tag or commit {ref[:100]!r}.")
        return found

    def history(self, tip: Revision) -> dict[str, Revision]:
        """Newest first."""
        reached, found = {tip.id}, {}
        for revision in reversed(self.revisions.values()):
            if revision.id in reached:
                found[revision.id] = revision
                reached.update(parent.id for parent in revision.parents)
        return found

    def _blob(self, text: str) -> Any:
        if text not in self._blobs:
            blob = Blob.from_string(text.encode())
            self._store.add_object(blob)
            self._blobs[text] = blob.id
        return self._blobs[text]


def delta(before: Tree, after: Tree) -> dict[str, str | None]:
    return {path: after.get(path) for path in sorted(before | after) if before.get(path) != after.get(path)}


def patched(tree: Tree, changed: dict[str, str | None]) -> Tree:
    return {path: text for path, text in (tree | changed).items() if text is not None}


def own_changes(revision: Revision) -> dict[str, str | None]:
    return delta(revision.parents[0].files if revision.parents else {}, revision.files)
