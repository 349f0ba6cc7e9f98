from uuid import uuid4

from benchmarks import codec, trajectory
from benchmarks.models import Entry, Run, SearchBacklog, Trajectory
from benchmarks.search import index
from benchmarks.search.finding import search


def said(text, step_id="m0"):
    return trajectory.Step(step_id, "assistant", text=text)


def called(name="tool", step_id="m1c0", **parts):
    return trajectory.Step(step_id, "call", name=name, **parts)


def packed(case, steps):
    return codec.pack(trajectory.Trajectory("test", case, steps=steps))


def store(cases, name="run", indexed=True, id_gap=1):
    """A run from {case id: steps}. Every other case has passed."""
    run = Run.objects.create(name=name, benchmark="test", format="test", size=len(cases), cases=len(cases))
    last = Trajectory.objects.order_by("pk").last()
    for position, (case, steps) in enumerate(cases.items(), 1):
        row = Trajectory.objects.create(
            pk=(last.pk if last else 0) + position * id_gap,
            identity=uuid4().bytes,
            packed=packed(case, steps),
            **dict.fromkeys(("calls", "lacks", "record_version"), 0),
        )
        outcome = "pass" if position % 2 else "fail"
        Entry.objects.create(
            run=run, trajectory=row, position=position, case=case, trial=0, tool_errors=0, outcome=outcome
        )
    if indexed:
        index_now()
    return run


def index_now():
    for span in set(SearchBacklog.objects.values_list("span", flat=True)):
        index.rebuild(span)


def found(typed, within=None):
    return sorted(hit.entry.case for hit in search(typed, within, limit=1_000).hits)
