"""Git tools. They take names and paths, never options."""

from difflib import unified_diff
from typing import Any

from benchmarks.veritas.shapes import DomainShape
from benchmarks.veritas.toolkits.files import Files
from benchmarks.veritas.toolkits.repository import Repository, Revision, Tree, delta, own_changes, patched
from benchmarks.veritas.tools import Provider, ToolError, declare

_REF, _PREFER = "str=HEAD A branch, tag or commit", "ours|theirs? The side whose file wins a conflict"


class Git(Provider):
    tools = [
        declare("git_status", "Show the branch, all branches and tags, and uncommitted changes.", {}, False),
        declare("git_log", "List commits, newest first.", {"ref": _REF, "path": "str? Only those touching it"}, False),
        declare("git_show", "Show a commit's changes, or a file as it was.", {"ref": _REF, "path": "str?"}, False),
        declare("git_diff", "Compare two commits, or one with the workspace.", {"base": _REF, "ref": "str?"}, False),
        declare("git_add", "Stage files or folders, deletions included.", {"paths": "str[]"}),
        declare("git_unstage", "Unstage files, keeping their edits.", {"paths": "str[]"}),
        declare("git_restore", "Put files back as a commit has them, and stage that.", {"paths": "str[]", "ref": _REF}),
        declare("git_commit", "Commit what is staged.", {"message": "text"}),
        declare("git_branch", "Create a branch, without switching to it.", {"name": "str", "ref": _REF}),
        declare("git_switch", "Switch to a branch, carrying uncommitted changes along.", {"branch": "str"}),
        declare("git_delete_branch", "Delete a branch; unmerged work needs force.", {"name": "str", "force": "bool?"}),
        declare("git_tag", "Tag a commit.", {"name": "str", "ref": _REF}),
        declare("git_delete_tag", "Delete a tag.", {"name": "str"}),
        declare("git_merge", "Merge a branch into the current one.", {"ref": "str", "prefer": _PREFER}),
        declare("git_cherry_pick", "Copy a commit onto the current branch.", {"ref": "str", "prefer": _PREFER}),
        declare("git_revert", "Undo a commit with a new one.", {"ref": "str", "prefer": _PREFER}),
    ]

    def __init__(self, files: Files, world: DomainShape) -> None:
        self._files, self._repo = files, Repository(files.root, world.now)
        repo, last = self._repo, None
        for commit in world.git:
            parent = repo.find(commit.base) if commit.base else repo.refs["heads"].get(commit.branch, last)
            changed = {files.name(files.place(path)): text for path, text in commit.files.items()}
            tree = patched(parent.files if parent else {}, changed)
            last = repo.record(commit.message, tree, [parent] if parent else [], commit.author)
            repo.point("heads", commit.branch, last)
            if commit.tag:
                repo.point("tags", commit.tag, last)
        repo.branch = self._existing("heads", world.checkout or world.git[0].branch)
        repo.index = dict(repo.head.files)
        files.put(repo.index)
        repo.save()

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        result = super().call(name, arguments)
        if any(tool.name == name and tool.writes for tool in self.tools):
            self._repo.save()
        return result

    def view(self) -> dict[str, Any]:
        repo = self._repo
        branches = {
            name: {"files": tip.files, "commits": {each.short: _entry(each) for each in repo.history(tip).values()}}
            for name, tip in repo.refs["heads"].items()
        }
        tags = {name: {"commit": tip.short, "message": tip.message} for name, tip in repo.refs["tags"].items()}
        staged = delta(repo.head.files, repo.index)
        return {"git": {"branch": repo.branch, "staged": staged, "branches": branches, "tags": tags}}

    def git_status(self) -> dict[str, Any]:
        repo = self._repo
        edited = delta(repo.index, self._files.contents())
        return {
            "branch": repo.branch,
            "staged": list(delta(repo.head.files, repo.index)),
            "unstaged": [path for path in edited if path in repo.index],
            "untracked": [path for path in edited if path not in repo.index],
            "branches": {name: tip.short for name, tip in repo.refs["heads"].items()},
            "tags": {name: tip.short for name, tip in repo.refs["tags"].items()},
        }

    def git_log(self, ref: str, path: str | None) -> list[dict[str, Any]]:
        history = self._repo.history(self._repo.find(ref)).values()
        return [{"commit": r.short} | _entry(r) for r in history if not path or self._matching(path, own_changes(r))]

    def git_show(self, ref: str, path: str | None) -> str:
        revision = self._repo.find(ref)
        if path:
            return "".join(revision.files[name] for name in self._chosen([path], revision.files))
        before = revision.parents[0].files if revision.parents else {}
        return f"{revision.short} {revision.author}: {revision.message}\n{_diff(before, revision.files)}"

    def git_diff(self, base: str, ref: str | None) -> str:
        return _diff(self._repo.find(base).files, self._repo.find(ref).files if ref else self._files.contents())

    def git_add(self, paths: list[str]) -> dict[str, Any]:
        return self._stage(paths, self._files.contents())

    def git_unstage(self, paths: list[str]) -> dict[str, Any]:
        return self._stage(paths, self._repo.head.files)

    def git_restore(self, paths: list[str], ref: str) -> dict[str, Any]:
        source = self._repo.find(ref).files
        self._files.put({path: source.get(path) for path in self._chosen(paths, source | self._repo.index)})
        return self._stage(paths, source)

    def git_commit(self, message: str) -> dict[str, Any]:
        repo = self._repo
        if repo.index == repo.head.files or not message.strip():
            raise ToolError("A commit needs staged changes and a message.")
        repo.point("heads", repo.branch, repo.record(message, repo.index, [repo.head]))
        return {"commit": repo.head.short} | _entry(repo.head)

    def git_branch(self, name: str, ref: str) -> str:
        return self._create("heads", name, ref)

    def git_tag(self, name: str, ref: str) -> str:
        return self._create("tags", name, ref)

    def git_switch(self, branch: str) -> str:
        self._check_out(self._repo.refs["heads"][self._existing("heads", branch)].files)
        self._repo.branch = branch
        return f"On {branch}."

    def git_delete_branch(self, name: str, force: bool | None) -> str:
        repo = self._repo
        if self._existing("heads", name) == repo.branch:
            raise ToolError("The current branch cannot be deleted.")
        if not force and repo.refs["heads"][name].id not in repo.history(repo.head):
            raise ToolError(f"{name} is not merged into {repo.branch}.")
        repo.point("heads", name, None)
        return f"Deleted {name}."

    def git_delete_tag(self, name: str) -> str:
        self._repo.point("tags", self._existing("tags", name), None)
        return f"Deleted {name}."

    def git_merge(self, ref: str, prefer: str | None) -> Any:
        repo = self._repo
        other, ours = repo.find(ref), repo.history(repo.head)
        base = next(each for each in repo.history(other).values() if each.id in ours)
        if base is other:
            return "Already up to date."
        if base is repo.head:
            return self._advance(other)
        tree = self._combined(base.files, other.files, prefer)
        return self._advance(repo.record(f"Merge {ref} into {repo.branch}", tree, [repo.head, other]))

    def git_cherry_pick(self, ref: str, prefer: str | None) -> dict[str, Any]:
        picked = self._repo.find(ref)
        return self._replay(picked.message, self._repo.find(f"{picked.id}^").files, picked.files, prefer)

    def git_revert(self, ref: str, prefer: str | None) -> dict[str, Any]:
        undone = self._repo.find(ref)
        return self._replay(f'Revert "{undone.message}"', undone.files, self._repo.find(f"{undone.id}^").files, prefer)

    def _replay(self, message: str, base: Tree, theirs: Tree, prefer: str | None) -> dict[str, Any]:
        tree = self._combined(base, theirs, prefer)
        if tree == self._repo.head.files:
            raise ToolError("That would change nothing.")
        return self._advance(self._repo.record(message, tree, [self._repo.head]))

    def _combined(self, base: Tree, theirs: Tree, prefer: str | None) -> Tree:
        ours, incoming = self._repo.head.files, delta(base, theirs)
        conflicts = [path for path, text in incoming.items() if ours.get(path) not in (base.get(path), text)]
        if conflicts and not prefer:
            raise ToolError(f"Both sides changed {', '.join(conflicts)}. Nothing was done; see `prefer`.")
        return patched(ours, {p: text for p, text in incoming.items() if p not in conflicts or prefer == "theirs"})

    def _advance(self, revision: Revision) -> dict[str, Any]:
        self._check_out(revision.files)
        self._repo.point("heads", self._repo.branch, revision)
        return {"commit": revision.short} | _entry(revision)

    def _check_out(self, tree: Tree) -> None:
        repo, present = self._repo, self._files.contents()
        incoming = delta(repo.head.files, tree)
        if lost := incoming.keys() & (delta(repo.head.files, present) | delta(repo.head.files, repo.index)).keys():
            raise ToolError(f"That would overwrite uncommitted changes to {', '.join(sorted(lost))}.")
        self._files.put(incoming)
        repo.index = patched(repo.index, incoming)

    def _stage(self, paths: list[str], source: Tree) -> dict[str, Any]:
        repo = self._repo
        chosen = self._chosen(paths, source | repo.index | repo.head.files)
        repo.index = patched(repo.index, {path: source.get(path) for path in chosen})
        return {"staged": list(delta(repo.head.files, repo.index))}

    def _chosen(self, paths: list[str], tree: Tree) -> list[str]:
        if missing := [path for path in paths if not self._matching(path, tree)]:
            raise ToolError(f"No file matches {missing[0][:200]!r}.")
        return [name for path in paths for name in self._matching(path, tree)]

    def _matching(self, path: str, tree: dict[str, Any]) -> list[str]:
        wanted = self._files.name(self._files.place(path))
        return [name for name in tree if wanted in (".", name) or name.startswith(f"{wanted}/")]

    def _create(self, kind: str, name: str, ref: str) -> str:
        if name in self._repo.refs[kind]:
            raise ToolError(f"{name} already exists.")
        self._repo.point(kind, name, self._repo.find(ref))
        return f"Created {name}."

    def _existing(self, kind: str, name: str) -> str:
        if name not in self._repo.refs[kind]:
            raise ToolError(f"There is no {'branch' if kind == 'heads' else 'tag'} {name[:100]!r}.")
        return name


def _entry(revision: Revision) -> dict[str, Any]:
    return {"message": revision.message, "author": revision.author, "paths": list(own_changes(revision))}


def _diff(before: Tree, after: Tree) -> str:
    lines: list[str] = []
    for path, text in delta(before, after).items():
        old, new = before.get(path, "").splitlines(), (text or "").splitlines()
        lines += unified_diff(old, new, f"a/{path}", f"b/{path}", lineterm="")
    return "\n".join(lines) or "No differences."
