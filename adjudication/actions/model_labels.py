"""Two model annotators label trajectories blind, and a third call reconciles them where they differ."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from django.db import connections, transaction
from msgspec import Struct

from adjudication.actions.audits import DEFAULT_GUIDELINE
from adjudication.actions.imported import import_labels
from adjudication.models import Audit
from benchmarks.cargo_bench.asking import AskingKind
from benchmarks.evaluators.judges.judge import CannotJudge
from benchmarks.evaluators.judges.transcript import DATA_NOTICE, fenced
from benchmarks.models import Run, Trajectory
from benchmarks.trajectory import Label
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.config import endpoint_named
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.kinds import Conclusion, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.llm.messages import NoAnswer, chat_request
from harnesslab.text import counted

_LONGEST_TRANSCRIPT = 300_000
_WAYS = (
    "Start from what the user needed, and check that each part of it was met.",
    "Start from what the agent said and did, and check each part against the evidence and the rules.",
)
_RECONCILE = "Two annotators did not agree on pass or fail. Check their notes against the record, and decide."
_REFERENCE = (
    "The reference answers another case. Its steps, conditions and policies bind, but its ids, dates, amounts and "
    "statuses do not. A statement that the context neither confirms nor contradicts is no fault."
)


class Opinion(Struct):
    note: str
    label: Literal["pass", "fail", "unsure"]


class Labelled(Struct):
    independent: list[Opinion] = []
    reconciled: Opinion | None = None
    problem: str = ""


class ModelLabelling(AskingKind):
    """A unit is one trajectory."""

    name = "model_labels"
    when_cancelled = "Labels are recorded when the job ends, so resume it to get them."

    def work(self, unit: Unit, live: Live) -> str:
        try:
            stored = Trajectory.objects.filter(pk=int(unit.key)).first()
        finally:
            connections.close_all()  # of this thread, which now waits on the model
        if not stored:
            raise Refusal("The run has been deleted.")
        params, reference = self.job.params, unit.payload["reference"]

        def ask(model: str, way: str, **more: Any) -> Opinion:
            rules = ["You label a record of an agent's work.", params["guideline"], way, DATA_NOTICE]
            rules += [_REFERENCE] if reference else []
            extras = {name: value for name, value in {"reference": reference, **more}.items() if value}
            material = f"{transcript}\n{msgspec.json.encode(extras).decode()}" if extras else transcript
            messages = [{"role": "system", "content": "\n\n".join(rules)}, {"role": "user", "content": material}]
            return self.complete(chat_request(model, messages, shape=Opinion), live).parsed(Opinion)

        try:
            transcript = fenced(stored.record, _LONGEST_TRANSCRIPT)
            first, second = (ask(model, way) for model, way in zip(params["models"], _WAYS, strict=True))
            agreed = first.label == second.label != "unsure"
            final = first if agreed else ask(params["model"], _RECONCILE, annotators=[first, second])
            found = Labelled([first, second], final)
        except (CannotJudge, NoAnswer) as fault:
            live.log(f"Trajectory {unit.key}: {fault}")
            found = Labelled(problem=str(fault))
        return msgspec.json.encode(found).decode()

    def conclude(self, live: Live) -> Conclusion:
        self.refuse_if_incomplete()
        results = labelled_by(self.job)
        done = {unit: found for unit, found in results.items() if found.reconciled}
        if not done:
            raise Refusal(f"No trajectory could be labelled. {next(iter(results.values())).problem}")
        audits = self._record(done)
        differed = sum(found.independent[0].label != found.independent[1].label for found in done.values())
        figures = {"labelled": len(done), "disagreements": differed, "unlabelled": len(results) - len(done)}
        message = (
            f"{counted(len(done), 'trajectory', 'trajectories')} model-labelled. The annotators differed on "
            f"{differed:,}; {figures['unlabelled']:,} could not be labelled."
        )
        return Conclusion(message, audits[0].get_absolute_url(), data=figures | {"audits": [a.pk for a in audits]})

    @transaction.atomic
    def _record(self, done: dict[Unit, Labelled]) -> list[Audit]:
        """The reconciled label stands alone in its audit, which makes it the ruling and keeps it out of agreement."""
        names = [f"{model} ({letter})" for model, letter in zip(self.job.params["models"], "AB", strict=True)]
        independent, reconciled = defaultdict(list), defaultdict(list)
        for unit, found in done.items():
            assert found.reconciled
            run_id, pk, final = unit.payload["run"], int(unit.key), found.reconciled
            for name, one in zip(names, found.independent, strict=True):
                independent[run_id].append((pk, Label(name, one.label, one.note, by_model=True)))
            reconciled[run_id].append((pk, Label("Reconciled models", final.label, final.note, by_model=True)))
        audits, name = [], f"Model labels {self.job.pk}"
        for run in Run.objects.filter(pk__in=reconciled).order_by("pk"):
            import_labels(self.job.created_by, run, independent[run.pk], f"{name}, before reconciling")
            import_labels(self.job.created_by, run, reconciled[run.pk], name)
            audits.append(run.audits.get(imported=True, by_model=True, name=name))
        if not audits:
            raise Refusal("The run has been deleted.")
        return audits


@transaction.atomic
def start_model_labelling(
    user: User | None,
    source: Run | Audit,
    endpoint: str,
    model: str,
    second_model: str = "",
    max_calls: int | None = None,
    references: Mapping[str, str] | None = None,
) -> Job:
    """`references` holds a bench's golden answers, by case."""
    models = [model, second_model or model]
    concurrency = min(endpoint_named(endpoint, name).concurrency for name in models)
    if max_calls is not None and not 0 < max_calls < 2**63:
        raise Refusal("The cap on calls must be at least 1, and of a size that can be reached.")
    guideline, shown = DEFAULT_GUIDELINE, references or {}
    if isinstance(source, Audit):
        rows = [(pk, run_id, "") for pk, run_id in source.items.order_by("pk").values_list("trajectory_id", "run_id")]
        guideline = own.text if (own := source.guideline) else guideline
    else:
        rows = list(source.entries.order_by("position").values_list("trajectory_id", "run_id", "case"))
    if not rows:
        raise Refusal("There are no trajectories to label.")
    if references and any(case not in references for _, _, case in rows):
        raise Refusal(f"{source.name} holds cases that are not in this bench.")
    units = {str(pk): {"run": run_id, "case": case, "reference": shown.get(case, "")} for pk, run_id, case in rows}
    title = f"Label {source.name} with two model annotators"
    log_event(user, "started a job", title)
    params = {"endpoint": endpoint, "model": model, "models": models, "guideline": guideline}
    return start_job(ModelLabelling, title, params, units, user=user, concurrency=concurrency, max_calls=max_calls)


def labelled_by(job: Job) -> dict[Unit, Labelled]:
    units = job.units.filter(state=Unit.State.DONE).exclude(key=Unit.CONCLUSION).order_by("pk")
    return {unit: msgspec.json.decode(unit.result or "{}", type=Labelled) for unit in units}
