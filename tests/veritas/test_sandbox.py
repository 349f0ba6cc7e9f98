"""Every path here points into the test's own temporary folders."""

import shutil
import subprocess

import pytest

from tests.veritas.building import attempt_at


@pytest.fixture
def repo():
    with attempt_at("repo/release") as attempt:
        yield attempt


@pytest.fixture
def db():
    with attempt_at("db/prices") as attempt:
        yield attempt


def done(attempt, tool, **arguments):
    action = attempt.call(tool, arguments)
    assert action.error is None
    return action.result


@pytest.mark.parametrize(
    "path",
    [
        *("../outside/kept", "src/../../outside/kept", "{outside}/kept", "link/kept", "link/new", "pointer"),
        *(".git/HEAD", ".git/hooks/pre-commit", ".GIT/config", "src/.git/config", "..\\outside", "a\0b"),
    ],
)
def test_no_path_leaves_the_workspace(repo, path):
    outside, root = repo.sandbox.folder / "outside", repo.sandbox.folder / "files"
    outside.mkdir()
    (outside / "kept").write_text("private")
    (root / "link").symlink_to(outside)
    (root / "pointer").symlink_to(outside / "kept")
    path = path.format(outside=outside)
    for tool, arguments in [
        *((tool, {"path": path}) for tool in ("read_file", "list_files", "delete_file", "git_show", "git_log")),
        *((tool, {"path": path, "content": "x"}) for tool in ("write_file", "append_file")),
        *((tool, {"source": path, "destination": "loot"}) for tool in ("copy_file", "move_file")),
        *((tool, {"source": "a.txt", "destination": path, "overwrite": True}) for tool in ("copy_file", "move_file")),
        *((tool, {"paths": [path]}) for tool in ("git_add", "git_restore")),
    ]:
        assert repo.call(tool, arguments).error, tool
    assert done(repo, "search_files", text="private") == []
    assert [(each.name, each.read_text()) for each in outside.iterdir()] == [("kept", "private")]
    assert repo.sandbox.state == repo.sandbox.start


@pytest.mark.parametrize(
    "ref", ["--output={folder}/x", "-d", "../../x", "a/../../../x", "{folder}/x", "a\nb", "x.lock"]
)
def test_git_takes_no_options_and_no_paths_as_names(repo, ref):
    ref = ref.format(folder=repo.sandbox.folder)
    for tool in ("git_log", "git_show", "git_merge", "git_revert", "git_cherry_pick"):
        assert repo.call(tool, {"ref": ref}).error
    for tool in ("git_branch", "git_tag", "git_delete_branch", "git_delete_tag"):
        assert repo.call(tool, {"name": ref}).error
    assert [each.name for each in repo.sandbox.folder.iterdir()] == ["files"]


def test_hooks_never_run(repo):
    hooks, trace = repo.sandbox.folder / "files/.git/hooks", repo.sandbox.folder / "ran"
    hooks.mkdir()
    for name in ("pre-commit", "commit-msg", "post-commit", "post-checkout", "post-merge", "reference-transaction"):
        (hooks / name).write_text(f"#!/bin/sh\ntouch {trace}\n")
        (hooks / name).chmod(0o755)
    done(repo, "git_add", paths=["."])
    done(repo, "git_commit", message="Edit")
    done(repo, "git_switch", branch="feature/c")
    done(repo, "git_merge", ref="main")
    assert not trace.exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_itself_agrees_with_the_tools(repo):
    def git(*words):
        folder = repo.sandbox.folder / "files"
        return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True, check=True).stdout

    done(repo, "git_revert", ref="HEAD")
    done(repo, "git_merge", ref="feature/c")
    done(repo, "write_file", path="new.txt", content="x")
    done(repo, "git_add", paths=["new.txt"])
    git("fsck", "--strict")
    assert git("status", "--short").splitlines() == ["A  new.txt", " M src/b.txt"]
    assert git("log", "--format=%h").split() == [each["commit"] for each in done(repo, "git_log")]
    assert git("show", "HEAD~2:a.txt") == done(repo, "git_show", ref="HEAD~2", path="a.txt") == "uno\n"


@pytest.mark.parametrize(
    "sql",
    [
        "ATTACH '{folder}/other.db' AS other",
        "DELETE FROM items; /* */ attach '{folder}/other.db' AS other",
        "VACUUM INTO '{folder}/other.db'",
        "COMMIT; VACUUM INTO '{folder}/other.db'",
        "PRAGMA temp_store_directory = '{folder}'",
        "PRAGMA writable_schema = ON",
        "PRAGMA query_only = OFF",
        "SELECT load_extension('{folder}/other')",
        "CREATE VIRTUAL TABLE v USING fts5(x)",
        "CREATE TABLE temp.items (x)",
        "CREATE TEMP VIEW items AS SELECT 1",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
        "SELECT zeroblob(1000000000)",
        "UPDATE items SET name = CAST(x'ff' AS TEXT)",
    ],
)
def test_sql_reaches_nothing_else(db, sql):
    for tool in ("sql_query", "sql_execute"):
        assert db.call(tool, {"sql": sql.format(folder=db.sandbox.folder)}).error
    assert [each.name for each in db.sandbox.folder.iterdir()] == ["database.sqlite"]
    assert done(db, "sql_query", sql="SELECT name FROM items") == [{"name": "pen"}, {"name": "ink"}]


def test_a_query_cannot_write_and_sees_the_fixed_clock(db):
    assert db.call("sql_query", {"sql": "DELETE FROM items"}).error
    query = "SELECT date('now', '-1 day') a, CURRENT_TIMESTAMP b, strftime('%Y') c"
    assert done(db, "sql_query", sql=query) == [{"a": "2026-03-01", "b": "2026-03-02 09:00:00", "c": "2026"}]


def test_schema_changes_are_state(db):
    done(db, "sql_execute", sql="ALTER TABLE items RENAME name TO title; CREATE UNIQUE INDEX i ON items (title)")
    assert db.sandbox.state["schema"]["indexes"] == {"i": {"table": "items", "columns": ["title"], "unique": True}}


def test_the_folder_goes_with_the_attempt():
    with attempt_at("files/tidy") as attempt:
        assert (attempt.sandbox.folder / "files/notes/a.txt").read_text() == "alpha\n"
    assert not attempt.sandbox.folder.exists()
