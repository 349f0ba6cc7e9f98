"""Why evaluators go wrong."""

from dataclasses import dataclass

from adjudication.models import CustomCause


@dataclass(frozen=True)
class Cause:
    key: str
    name: str
    applies_to: str
    """An evaluator's kind, "deterministic" or "llm"; empty for either."""
    definition: str
    example: str

    def suits(self, kind: str) -> bool:
        return kind == "mixed" or self.applies_to in ("", kind)


BUILT_IN = [
    Cause(
        "exact_match",
        "Exact or substring match",
        "deterministic",
        "Text was compared letter by letter where its meaning should have been.",
        'The agent says "$1,628.00" and the check looks for "1628".',
    ),
    Cause(
        "over_specified_state",
        "Over-specified state",
        "deterministic",
        "The end state had to match in fields that the task leaves free.",
        "The ticket is filed as asked, but its description ends with a full stop and the expected one does not.",
    ),
    Cause(
        "trajectory_lock_in",
        "Trajectory lock-in",
        "deterministic",
        "Only one order or choice of calls was accepted, though others reach the same result.",
        "The agent copies a file and deletes the original, where the reference moves it.",
    ),
    Cause(
        "wrong_ground_truth",
        "Wrong ground truth",
        "deterministic",
        "The expected outcome is itself wrong, or breaks the task's own policy.",
        "The reference refunds a fare that the policy calls non-refundable.",
    ),
    Cause(
        "reward_basis_mismatch",
        "Reward-basis mismatch",
        "deterministic",
        "The checks that count do not cover what the task asks for.",
        "Only the database is checked, so an agent that never transfers the customer still passes.",
    ),
    Cause(
        "rubric_drift",
        "Rubric drift",
        "llm",
        "The judge added, dropped or bent a requirement.",
        "It fails a correct report for having no chart, which nobody asked for.",
    ),
    Cause(
        "judge_variance",
        "Judge variance",
        "llm",
        "The same trajectory gets different verdicts when it is judged again.",
        "Three judgements of one answer give pass, fail and pass.",
    ),
    Cause(
        "hallucinated_completion",
        "Hallucinated completion",
        "llm",
        "The judge credits work that the trajectory does not show.",
        "It says that the file was saved, though the only write ended in an error.",
    ),
    Cause(
        "answer_only_scoring",
        "Answer-only scoring",
        "llm",
        "The final answer was judged without the calls and results behind it.",
        "A fluent summary of prices passes, though every look-up timed out.",
    ),
    Cause(
        "implementation_differs",
        "Implementation differs from specification",
        "llm",
        "The code around the judge does not do what the benchmark describes.",
        'The judge writes "failure", and the parser records a pass because "success" appears earlier in the reply.',
    ),
    Cause(
        "reference_instance_divergence",
        "Reference-instance divergence",
        "llm",
        "The reference describes another case or another day, and its values were held against the answer.",
        "Today's correct exchange rate fails because the reference quotes last year's.",
    ),
    Cause(
        "infrastructure_failure",
        "Infrastructure failure",
        "",
        "An outage of the agent's endpoint, a tool or the judge decided the verdict.",
        "The judge's request is rate-limited and the case is recorded as failed.",
    ),
    Cause(
        "broken_task",
        "Broken task or simulated user",
        "",
        "The task cannot be done as written, or the simulated user left its instructions.",
        "The simulated user agrees to cancel an order that it was told to keep.",
    ),
]


def all_causes() -> dict[str, Cause]:
    custom = [
        Cause(f"custom:{row.name}", row.name, "", row.definition, row.example)
        for row in CustomCause.objects.order_by("pk")
    ]
    return {cause.key: cause for cause in [*BUILT_IN, *custom]}
