"""BFCL's snapshots as plain data. Its file system is stored as a repr, which is read here and never evaluated."""

import re
from typing import Any

FOLDER = "(folder)"
_MAX_PATH = 1000
_NAME = r"[^<>\n]{0,255}?"
_KEY = r"""(?:'[^'\n]{0,255}+'|"[^"\n]{0,255}+"): """
_ROOT = re.compile(rf"<Directory: ({_NAME}), Parent: {_NAME}, Contents: \{{")
_ENTRY = re.compile(rf"(?:, )?({_KEY})(?:<<File: {_NAME}, Content: |(<Directory: ){_NAME}, Contents: \{{)")
_FILE_END = re.compile(rf">>(?=(?:\}}>){{0,500}}+(?:\Z|, {_KEY}<(?:<File|Directory): ))")


def plain(state: Any) -> Any:
    """A snapshot, or one service's part of it, with each file system as {path: content}; folders end in "/"."""
    if not isinstance(state, dict):
        return state
    return {name: _service(value) for name, value in _service(state).items()}


def _service(fields: Any) -> Any:
    if isinstance(fields, dict) and isinstance(root := fields.get("root"), str) and (files := _files(root)):
        return {**fields, "root": files}
    return fields


def _files(text: str) -> dict[str, str] | None:
    if not (root := _ROOT.match(text)):
        return None
    folders = [root[1].rstrip("/") + "/"]
    files = {folders[0]: FOLDER}
    at = root.end()
    while folders:
        if text.startswith("}>", at):
            folders.pop()
            at += 2
            continue
        entry = _ENTRY.match(text, at)
        if not entry or len(path := folders[-1] + entry[1][1:-3]) > _MAX_PATH:
            return None
        at = entry.end()
        if entry[2]:
            folders.append(path + "/")
            files[path + "/"] = FOLDER
        elif end := _FILE_END.search(text, at):
            files[path], at = text[at : end.start()], end.end()
        else:
            return None
    return files if at == len(text) else None
