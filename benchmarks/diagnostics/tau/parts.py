"""The three-part score, as docs/diagnostics-tau.md defines it."""

from benchmarks.diagnostics.examination import Part, Parts
from benchmarks.diagnostics.tau.facts import Facts
from benchmarks.trajectory import Verdict


def parts_of(facts: Facts, corrected: Verdict) -> Parts:
    if corrected.outcome == "error":
        unscored = Part("n/a", "The attempt could not be scored.")
        return Parts(unscored, unscored, unscored)
    completion = Part("n/a" if corrected.outcome == "abstain" else corrected.outcome, corrected.evidence.reason)
    return Parts(_invocation(facts), completion, _verification(facts))


def _invocation(facts: Facts) -> Part:
    if not facts.knows_task:
        return Part("n/a", "The file does not hold the expected actions.")
    faults = [f"{pair.expected.name} was not made" for pair in facts.missing if pair.expected]
    made = [(pair, pair.step) for pair in facts.pairs if pair.step and pair.step.by == "agent"]
    for pair, step in made:
        if pair.expected is None:
            faults.append(f"{step.name} was not expected")
        elif wrong := [name for name, likeness in pair.compared().items() if likeness == "different"]:
            faults.append(f"{step.name} had another {', '.join(wrong)}")
    if faults:
        return Part("fail", "; ".join(faults) + ".")
    if not made:
        return Part("n/a", "No write or transfer was required of the agent, and it made no write.")
    return Part("pass", f"Every expected write and transfer ({len(made)}) was made with its arguments, and no other.")


def _verification(facts: Facts) -> Part:
    assertions = [check for check in facts.checks if check.kind == "env_assertion"]
    if unmet := [check.subject for check in assertions if check.met is False]:
        return Part("fail", f"Not true at the end: {'; '.join(unmet)}.")
    if "DB" in facts.basis or not assertions:
        state = facts.state
        if not (state.met and assertions):
            return Part("n/a" if state.met is None else "pass" if state.met else "fail", state.why)
    return Part("pass", f"Every assertion about the environment ({len(assertions)}) holds.")
