from typing import Annotated, Any

from ninja import Query, Router

from benchmarks.analysis.comparison import Comparison
from benchmarks.analysis.definitions import redefined
from benchmarks.analysis.groups import runs_of
from benchmarks.analysis.selection import runs_numbered, select
from benchmarks.analysis.variance import Variance
from harnesslab.accounts.access import UserRequest

router = Router(tags=["Runs"])
RunIds = Annotated[list[int], Query([])]


@router.get("/variance", response=dict[str, Any], summary="Measure variance across repeats")
def variance(
    request: UserRequest, run: RunIds, group: str = "", evaluator: str = "", difference: float | None = None
) -> Any:
    """Give `run` once for each run's id, or a `group`. The reply is that of `harnesslab variance --json`."""
    return Variance(select(runs_of(group) if group else runs_numbered(run), evaluator), difference).as_data()


@router.get("/compare", response=dict[str, Any], summary="Compare two runs")
def compare(request: UserRequest, run: RunIds, evaluator: str = "") -> Any:
    """Give `run` twice: A's id, then B's. The reply is that of `harnesslab compare --json`."""
    found = Comparison(select(runs_numbered(run), evaluator))
    return found.as_data() | redefined(found.a, found.b).as_data()
