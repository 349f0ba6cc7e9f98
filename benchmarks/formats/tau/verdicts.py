"""A τ²-bench simulation's reward as a verdict."""

from collections.abc import Iterator

import msgspec

from benchmarks.formats.fields import finite, is_full
from benchmarks.formats.messages import json_text
from benchmarks.formats.tau.shapes import Reward
from benchmarks.trajectory import Check, Evidence, Verdict

EVALUATOR = "tau2"
DATABASE = "The database ends in the expected state"


def verdict_of(reward: Reward | None, ending: str, error: str) -> Verdict:
    score = finite(reward.reward) if reward else None
    # The harness leaves an infrastructure error out of its metrics, whatever reward it carries.
    if reward is None or score is None or ending == "infrastructure_error":
        return Verdict(EVALUATOR, "error", problem=ending or "not_scored", evidence=Evidence(error))
    breakdown = {name: finite(value) for name, value in (reward.reward_breakdown or {}).items()}
    basis = list(breakdown) if reward.reward_basis is None else reward.reward_basis
    checks = list(_checks(reward))
    for check in checks:
        check.counted = check.kind.upper() in basis
    actions = [
        {**msgspec.structs.asdict(check.action), "tool_type": check.tool_type, "met": check.action_match}
        for check in reward.action_checks or ()
    ]
    evidence = Evidence(checks=checks, extra={"reward_basis": basis, "reward_breakdown": breakdown, "actions": actions})
    if is_full(score):
        return Verdict(EVALUATOR, "pass", score, evidence=evidence)
    unmet = unmet_kinds(checks)
    evidence.reason = failure_reason(unmet, ending, error)
    return Verdict(EVALUATOR, "fail", score, ending or next(iter(unmet), ""), evidence)


def unmet_kinds(checks: list[Check]) -> list[str]:
    return list(dict.fromkeys(check.kind for check in checks if check.counted and check.met is False))


def failure_reason(unmet: list[str], ending: str, error: str) -> str:
    if unmet:
        return f"Counted checks that were not met: {', '.join(unmet)}."
    return f"The simulation ended with {ending}, which scores 0 without any check. {error}".strip() if ending else ""


def _checks(reward: Reward) -> Iterator[Check]:
    """Each kind is the name of its reward component, in lower case."""
    if reward.db_check:
        yield Check("db", DATABASE, reward.db_check.db_match)
    for env in reward.env_assertions or ():
        assertion = env.env_assertion
        subject = f"{assertion.func_name}({json_text(assertion.arguments)}) is {json_text(assertion.assert_value)}"
        yield Check("env_assertion", subject, env.met, detail=assertion.message or "")
    for call in reward.action_checks or ():
        yield Check("action", f"{call.action.name}({json_text(call.action.arguments)})", call.action_match)
    for said in reward.communicate_checks or ():
        yield Check("communicate", said.info, said.met, detail=said.justification or "")
    for judged in reward.nl_assertions or ():
        yield Check("nl_assertion", judged.nl_assertion, judged.met, detail=judged.justification or "")
