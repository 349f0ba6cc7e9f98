"""Finds the trajectories that a table's rows speak of, and lists the rows that are wrong."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from benchmarks.formats.spellings import plain, quoted, trial_of
from benchmarks.formats.tables import Row
from benchmarks.models import Run
from harnesslab.errors import Refusal
from harnesslab.text import counted, storable

T = TypeVar("T")
Cells = Mapping[str, str]
_QUOTED = 20
# An export puts an apostrophe wherever a spreadsheet could start a formula.
_FORMULA_GUARD = re.compile(r"""(^|[;\t\r\n][ "]*)'(?=[\t\r]| *[=+\-@＝＋－＠])""")


class BadRows(Refusal):
    def __init__(self, faults: list[str]) -> None:
        self.faults = faults
        self.summary = f"Nothing was imported, because of {counted(len(faults), 'row')}"
        more = [f"and {len(faults) - _QUOTED:,} more"] if len(faults) > _QUOTED else []
        super().__init__(f"{self.summary}: {'; '.join(faults[:_QUOTED] + more)}.")


class _Place(NamedTuple):
    case: str
    suite: str
    trial: int
    trajectory_id: int


class _Places:
    def __init__(self, run: Run) -> None:
        self._by_case: dict[str, list[_Place]] = defaultdict(list)
        self._by_trial: dict[tuple[str, int], list[_Place]] = defaultdict(list)
        for place in map(_Place._make, run.entries.values_list(*_Place._fields)):
            self._by_case[place.case].append(place)
            self._by_trial[place.case, place.trial].append(place)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for case in self._by_case:
            spellings[plain(case)].append(case)
        return spellings

    def _case(self, cell: str) -> str:
        if cell in self._by_case:
            return cell
        unguarded = _FORMULA_GUARD.sub(r"\1", cell)
        for case in storable(cell), cell.strip(), unguarded, unguarded.strip():
            if case in self._by_case:
                return case
        alike = self._spellings.get(plain(cell)) or self._spellings.get(plain(unguarded), [])
        if len(alike) > 1:
            raise ValueError(f"case {quoted(cell)} could be {quoted(alike[0])} or {quoted(alike[1])}")
        if not alike:
            raise ValueError(f"the run has no case {quoted(cell)}" if cell.strip() else "the case is empty")
        return alike[0]

    def trajectory_of(self, cells: Cells) -> int:
        case, trial, suite = self._case(cells["case"]), cells["trial"].strip(), cells["suite"].strip()
        places = self._by_trial.get((case, trial_of(trial))) if trial else self._by_case[case]
        if not places:
            raise ValueError(f"case {quoted(case)} has no trial {trial_of(trial)}")
        if suite and not (places := [place for place in places if plain(place.suite) == plain(suite)]):
            raise ValueError(f"case {quoted(case)} is not in suite {quoted(suite)}")
        if len(places) > 1:
            column = "trial" if places[0].suite == places[-1].suite else "suite"
            raise ValueError(f"case {quoted(case)} has {len(places)} trajectories, so the row needs a {column}")
        return places[0].trajectory_id


def match_rows(run: Run, rows: Iterable[Row], read: Callable[[Cells], tuple[str, T]]) -> list[tuple[int, T]]:
    """What each row says, with its trajectory's id. `read` gives who says it and what, or raises a ValueError.

    A repeated row counts once. Any fault refuses them all.
    """
    places = _Places(run)
    said: dict[tuple[int, str], tuple[int, T]] = {}
    faults = []
    for number, cells in rows:
        try:
            trajectory_id = places.trajectory_of(cells)
            speaker, opinion = read(cells)
        except ValueError as error:
            faults.append(f"row {number}: {error}")
            continue
        first, earlier = said.setdefault((trajectory_id, speaker), (number, opinion))
        if earlier != opinion:
            faults.append(f"row {number}: it differs from row {first}, which is about the same trajectory")
    if faults:
        raise BadRows(faults)
    if not said:
        raise Refusal("There are no rows to import.")
    return [(trajectory_id, opinion) for (trajectory_id, _), (_, opinion) in said.items()]
