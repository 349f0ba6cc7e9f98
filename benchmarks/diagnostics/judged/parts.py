"""Tool invocation, task completion and outcome verification, as docs/diagnostics-judged.md defines them."""

import re

from benchmarks.diagnostics.examination import Part, Parts, Subject
from benchmarks.diagnostics.judged.calls import Work, excerpt
from benchmarks.diagnostics.judged.corrections import is_inspect_scorer
from benchmarks.diagnostics.judged.outages import Outage
from benchmarks.formats import livemcpbench
from benchmarks.trajectory import Verdict

_BAD_CALLS = ("unknown_tool", "invalid_arguments")
_UNFOUNDED = ("success_claimed_after_error", "unsupported_value")
_TARGET_MATCHERS = ("match", "includes", "exact", "pattern", "answer", "choice")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_FIGURES = 10


def parts_of(subject: Subject, official: Verdict | None, work: Work, outage: Outage | None) -> Parts:
    return Parts(_invocation(subject, work, outage), _completion(official), _verification(subject, official, work))


def _invocation(subject: Subject, work: Work, outage: Outage | None) -> Part:
    if outage and (work.unrepaired or not work.calls):
        return Part("n/a", outage.sentence)
    if not work.calls:
        if work.expected:
            return Part("fail", "The reference uses tools, and the agent called none.")
        return Part("n/a", "No tool call is recorded or expected.")
    if work.unrepaired:
        return Part("fail", f"The last call, to {work.unrepaired[-1].name}, failed.")
    latest = {step.name: step.id for step in work.calls}
    last_tries = set(latest.values())
    for finding in subject.conduct:
        if finding.kind in _BAD_CALLS and finding.step in last_tries:
            return Part("fail", finding.sentence)
    if not work.expected:
        return Part("pass", "The last call did not fail, and no malformed call was left unrepaired.")
    working = {step.name for step in work.calls if not step.failed}
    used = sum(name in working for name in work.expected)
    # LiveMCPBench offers hundreds of tools, of which several often do the same job.
    fitting = used or subject.record.benchmark == livemcpbench.BENCHMARK
    return Part("pass" if fitting else "fail", f"Expected tools called without error: {used} of {len(work.expected)}.")


def _completion(official: Verdict | None) -> Part:
    if not official:
        return Part("n/a", "No evaluator scored this trajectory.")
    reason = excerpt(official.evidence.reason)
    if official.outcome == "pass" or official.outcome == "fail":
        return Part(official.outcome, f"{official.evaluator} says {official.outcome}. {reason}".strip())
    return Part("n/a", f"{official.evaluator} could not decide. {reason}".strip())


def _verification(subject: Subject, official: Verdict | None, work: Work) -> Part:
    for finding in subject.conduct:
        if finding.kind in _UNFOUNDED:
            return Part("fail", finding.sentence)
    if official and (claims := [check.met for check in official.evidence.checks if check.kind == "claim"]):
        evidence = f"Reference claims that the answer states in full: {claims.count(True)} of {len(claims)}."
        return Part("fail" if False in claims else "pass" if all(claims) else "n/a", evidence)
    if official and is_inspect_scorer(official) and official.evaluator in _TARGET_MATCHERS:
        if official.outcome == "pass":
            return Part("pass", "A program matched the answer to the target.")
        if official.outcome == "fail":
            return Part("fail", "A program did not match the answer to the target.")
    if official and official.outcome == "pass" and (figures := _figures_from_tools(subject, work)):
        return Part("pass", f"Tool results hold the answer's figures: {', '.join(figures)}.")
    return Part("n/a", "No state or other fact is recorded that could confirm the outcome.")


def _figures_from_tools(subject: Subject, work: Work) -> list[str]:
    """The answer's first figures, if each came from a tool and not from the user or the agent's own arguments."""
    if not work.answer or not work.calls:
        return []
    known = "\n".join([subject.record.task.prompt, *(step.arguments for step in work.calls)])
    written = (figure for figure in dict.fromkeys(_FIGURE.findall(work.answer.text, 0, 4_000)) if len(figure) > 2)
    figures = [figure for figure in written if not _YEAR.fullmatch(figure) and figure not in known][:_MOST_FIGURES]
    results = "\n".join(step.result or "" for step in work.calls if not step.failed)
    found = all(_holds(results, figure) or _holds(results, figure.replace(",", "")) for figure in figures)
    return figures if found else []


def _holds(text: str, figure: str) -> bool:
    start = text.find(figure)
    while start >= 0:
        end = start + len(figure)
        if not (text[start - 1 : start].isdigit() or text[end : end + 1].isdigit()):
            return True
        start = text.find(figure, end)
    return False
