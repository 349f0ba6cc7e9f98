"""Finds the score file of a result file that the user named, and the reverse."""

import os
import re
from pathlib import Path

from benchmarks.formats.bfcl.files import GROUPS, closeness, is_top_folder, other_model, run_folder

_HALF = re.compile(r"(BFCL_v\d+_\w+)_(result|score)\.json")


def partner_of(path: Path) -> list[Path]:
    half = _HALF.fullmatch(path.name)
    if not half:
        return []
    name = f"{half[1]}_{'score' if half[2] == 'result' else 'result'}.json"
    found = [
        candidate
        for folder in _run_folders_near(Path(run_folder(path)))
        for candidate in _inside(folder, name)
        if not other_model(path, candidate)
    ]
    nearest = max((closeness(path, candidate) for candidate in found), default=None)
    best = {candidate for candidate in found if closeness(path, candidate) == nearest}
    # Of several score files the content picks one; of several result files, each would become a run.
    return sorted(best) if half[2] == "result" or len(best) == 1 else []


def _run_folders_near(folder: Path) -> list[Path]:
    above = _folders(folder.parent.parent)
    near = [folder]
    if is_top_folder(folder.parent) or not is_top_folder(folder):
        near += [top / folder.name for top in above]
    if is_top_folder(folder.parent):
        near += filter(is_top_folder, above)
    if is_top_folder(folder):
        for top in filter(is_top_folder, _folders(folder.parent)):
            near += [top, *_folders(top)]
    return near


def _inside(folder: Path, name: str) -> list[Path]:
    places = [folder, *(Path(inner) for group in GROUPS for inner, _, _ in os.walk(folder / group))]
    return [place / name for place in places if os.path.isfile(place / name)]  # noqa: PTH113 - false where unreadable


def _folders(parent: Path) -> list[Path]:
    return [parent / name for name in next(os.walk(parent), ("", [], []))[1]]
