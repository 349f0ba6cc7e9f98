"""Ranks a run's verdicts by how likely each is to be wrong. No label or ruling is read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from benchmarks.diagnostics.kinds import KINDS
from benchmarks.models import Entry, Evaluation, Run, Verdict

_SIGN = {"pass": 1, "fail": -1}
# Evidence that the agent succeeded, in units of one other judge's vote.
_UNEVENTFUL = 2
_CONDUCT = {"tool_error": -1, "loop": -2, "cut_short": -2, "success_claimed_after_error": -2, "unsupported_value": -2}
_FLIP = 0.5


@dataclass(frozen=True)
class _Weights:
    conduct: float
    finding: float
    corrected: float


# A judge's slip says little about the truth, where a defect in a deterministic check is usually the whole story.
_JUDGE, _CHECK = _Weights(conduct=1, finding=0.5, corrected=0), _Weights(conduct=0.25, finding=2, corrected=4)


@dataclass
class Suspect:
    position: int
    case: str
    trial: int
    verdict: str
    doubt: float = 0
    reasons: list[str] = field(default_factory=list)

    def add(self, doubt: float, reason: str) -> None:
        self.doubt += doubt
        if doubt > 0:
            self.reasons.append(reason)


def suspects(run: Run, evaluation: Evaluation | None = None, limit: int | None = None) -> list[Suspect]:
    """Every pass and fail of the evaluation, by default the official one. Ties keep the run's order."""
    if not (evaluation := evaluation or run.official):
        return []
    weights = _JUDGE if evaluation.kind == "llm" else _CHECK
    own = dict(evaluation.verdicts.filter(outcome__in=_SIGN).values_list("trajectory", "outcome"))
    votes, corrected = _other_verdicts(run, evaluation)
    kinds = defaultdict(list)
    findings = run.findings.filter(evaluator__in=["", evaluation.name]).exclude(kind="judges_disagree")
    for entry_id, kind in findings.values_list("entry", "kind").distinct().order_by("kind"):
        kinds[entry_id].append(kind)
    unstable = _unstable_cases(run)
    columns = ("pk", "trajectory", "position", "suite", "case", "trial")
    ranked = []
    for pk, trajectory, position, suite, case, trial, invocation, verification in run.entries.values_list(
        *columns, "examination__invocation", "examination__verification"
    ):
        if trajectory not in own:
            continue
        one, against = Suspect(position, case, trial, own[trajectory]), -_SIGN[own[trajectory]]
        one.add(against * votes[trajectory], "Most other judgements differ")
        conduct = _UNEVENTFUL + sum(_CONDUCT.get(kind, 0) for kind in kinds[pk])
        conduct += (verification == "pass") - (invocation == "fail")
        one.add(against * conduct * weights.conduct, "Its calls went " + ("well" if conduct > 0 else "badly"))
        for kind in kinds[pk]:
            if not KINDS[kind].about_conduct:
                one.add(weights.finding, KINDS[kind].title)
        if corrected.get(trajectory, one.verdict) != one.verdict:
            decided = corrected[trajectory] in _SIGN
            one.add(weights.corrected / (1 if decided else 2), f"Corrected to {corrected[trajectory]}")
        if (suite, case) in unstable:
            one.add(_FLIP, "The verdict flips between repeats")
        ranked.append(one)
    return sorted(ranked, key=lambda one: (-one.doubt, one.position))[:limit]


def _other_verdicts(run: Run, evaluation: Evaluation) -> tuple[Counter[int], dict[int, str]]:
    """By trajectory id: the other evaluations' passes less their fails, and this one's corrected outcome."""
    current = [one for one in run.evaluations.current() if not one.applies_errata]  # errata come from people
    others = [one for one in current if not one.corrects and one.name not in (evaluation.name, evaluation.corrects)]
    votes: Counter[int] = Counter()
    for trajectory, outcome in Verdict.objects.filter(evaluation__in=others).values_list("trajectory", "outcome"):
        votes[trajectory] += _SIGN.get(outcome, 0)
    mended = Verdict.objects.filter(evaluation__in=[one for one in current if one.corrects == evaluation.name])
    return votes, dict(mended.values_list("trajectory", "outcome"))


def _unstable_cases(run: Run) -> set[tuple[str, str]]:
    """Those with both official verdicts among this run's trials and other runs of the same model."""
    repeats = Run.objects.filter(benchmark=run.benchmark, model=run.model) if run.model else [run]
    seen = Entry.objects.filter(run__in=repeats).values_list("suite", "case")
    return set(seen.filter(outcome="pass").intersection(seen.filter(outcome="fail")))
