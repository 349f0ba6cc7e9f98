"""A multi-turn case: the files' account, then a replay's where one can be trusted."""

from benchmarks.diagnostics.bfcl.case import Case, Opinion
from benchmarks.diagnostics.bfcl.panels import turn_panels
from benchmarks.diagnostics.bfcl.replayed import judge
from benchmarks.diagnostics.bfcl.replaying import changes_of, play_agent, play_expected
from benchmarks.diagnostics.bfcl.stored import from_files
from benchmarks.diagnostics.examination import Examination, Replayer
from benchmarks.formats.bfcl.attempts import OTHER_RELEASE


def examine_turns(case: Case, replay: Replayer | None, examination: Examination) -> Opinion:
    opinion = stored = from_files(case)
    if replay and (agent := play_agent(case, replay)):
        # Annotators see changes, so they must not depend on the setup that only a failure's score line holds.
        if not case.record.states and case.record.extra.get("involved_classes"):
            examination.changes = changes_of(case, agent)
        borrowed = OTHER_RELEASE in case.record.lacks and not case.evidence.get("possible_answer")
        if not borrowed and (expected := play_expected(case, replay)):
            opinion = judge(case, expected, agent)
            _explain(case, stored, opinion)
    if case.passed and case.turns and len(case.asking_turns) == len(case.turns):
        opinion.findings.append(case.finding("passes_without_action", "No turn expects a call, so none is checked."))
    examination.panels += turn_panels(case, [stored] if opinion is stored else [stored, opinion])
    return opinion


def _explain(case: Case, stored: Opinion, replayed: Opinion) -> None:
    """Says why the official verdict and the replay's differ."""
    replayed.findings += [finding for finding in stored.findings if finding.kind == "cosmetic_state_mismatch"]
    if case.failed and replayed.outcome == "pass" and not replayed.findings:
        sentence = "The agent reached the expected state by other calls than the expected ones."
        quote = stored.rows[0].expected if stored.rows else case.official.evidence.reason
        replayed.findings.append(case.finding("right_state_by_another_path", sentence, quote, stored.turn))
    if case.passed and replayed.problem == "missing_required_action":
        replayed.findings.append(case.finding(replayed.problem, replayed.reason, turn=replayed.turn))
