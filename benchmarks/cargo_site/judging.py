"""Starts judging a run with CARGO."""

from django.db import transaction

from benchmarks.actions.judging.storing import reserve
from benchmarks.cargo.judges import judge_named
from benchmarks.cargo_site.calibration import from_audit
from benchmarks.cargo_site.job import CargoJudging
from benchmarks.cargo_site.models import GoldenVersion, Judgement
from benchmarks.evaluators.judges import Judge
from benchmarks.models import Run
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.config import endpoint_named
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.models import Job

Model = tuple[str, str]
"""An endpoint's name, and one of its models."""


class Settings(Judge):
    """What tells one CARGO evaluator from another."""

    name = "cargo"
    golden: str = ""
    golden_digest: str = ""
    threshold: float | None = None
    embeddings: Model | None = None

    def instructions(self) -> str:
        return judge_named().digest()


@transaction.atomic
def start_cargo(
    user: User | None,
    run: Run,
    golden: GoldenVersion,
    *,
    model: Model | None = None,
    embeddings: Model | None = None,
    threshold: float | None = None,
    audit: int | None = None,
    max_calls: int | None = None,
) -> Job:
    """Without `threshold` or `audit`, the job calibrates the gate on the golden set."""
    if (model or embeddings) and user and not user.is_admin:
        raise Refusal("Only admins may use an endpoint.")
    if threshold is not None and audit is not None:
        raise Refusal("Give a threshold or an audit to calibrate from, not both.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise Refusal("The gate's threshold must be from 0 to 1.")
    if max_calls is not None and not 0 < max_calls < 2**31:
        raise Refusal("The cap on calls must be at least 1, and of a size that can be reached.")
    limits = [endpoint_named(*chosen).concurrency for chosen in (model, embeddings) if chosen]
    gate = {"threshold": threshold} if audit is None else from_audit(audit, golden)
    settings = Settings(
        golden=str(golden), golden_digest=golden.digest, threshold=gate["threshold"], embeddings=embeddings
    )
    setup, (repeat,) = reserve(run, settings, *(model or ("", "code")), 1)
    kind = "mixed" if model else "deterministic"
    evaluation = run.evaluations.create(evaluator=setup.evaluator, repeat=repeat, kind=kind)
    Judgement.objects.create(evaluation=evaluation, golden=golden, **gate)
    title = f"Judge {run.name} with CARGO against {golden}"
    log_event(user, "started a job", title)
    params = {"run": run.pk, "setup": setup.pk, "evaluations": [evaluation.pk], "golden": golden.pk}
    ids = run.entries.order_by("position").values_list("trajectory_id", flat=True)
    return start_job(
        CargoJudging,
        title,
        params | {"model": model, "embeddings": embeddings, "threshold": gate["threshold"]},
        {str(pk): [evaluation.pk, pk] for pk in ids},
        user=user,
        concurrency=max(limits, default=4),
        max_calls=max_calls,
    )
