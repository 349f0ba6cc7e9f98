"""Cases whose calls are read but never run, and those scored on a final answer."""

import re
from typing import Any

from benchmarks.diagnostics.bfcl.case import Case, Opinion, mapped, parsed, step_text
from benchmarks.diagnostics.bfcl.fields import alike
from benchmarks.diagnostics.bfcl.panels import error_note
from benchmarks.diagnostics.examination import Panel, Row
from benchmarks.diagnostics.state_diff import ABSENT, shown
from benchmarks.formats.bfcl.categories import is_agentic
from benchmarks.trajectory import Step

_CALL_OPENING = re.compile(r"(?:```\w*+|[`\[\s])*+(?:<tool_call>|<TOOLCALL>|\{\s*+\"name\"\s*+:|([\w.]++)\()")
_MAX_PAIRED = 50


def examine_reply(case: Case) -> tuple[Opinion, Panel]:
    opinion = case.unchanged()
    suite = case.record.suite
    if is_agentic(suite):
        title, rows = "Answer", [Row("Final answer", case.reference.answer, case.final_words[:1000], _met(case))]
    elif suite.endswith("relevance"):
        wanted = "No call" if suite.endswith("irrelevance") else "At least one call"
        actual = ", ".join(map(step_text, case.calls)) or case.final_words[:1000]
        if suite.endswith("irrelevance") and case.passed:
            opinion = _irrelevance_pass(case)
        title, rows = "Calls", [Row("Reply", wanted, actual, _met(case) and opinion.outcome == "pass")]
    else:
        title, rows = "Calls and accepted values", _call_rows(case)
    note = error_note(case) if case.failed else opinion.reason if opinion.outcome == "fail" else ""
    return opinion, Panel(title, rows, note, failed=opinion.outcome == "fail")


def _met(case: Case) -> bool | None:
    return case.passed if case.passed or case.failed else None


def _irrelevance_pass(case: Case) -> Opinion:
    """BFCL passes whatever it cannot decode, so a botched call counts as a refusal."""
    words = case.final_words
    opening = _CALL_OPENING.match(words)
    names = {name for tool in case.record.tools for name in (tool.name, tool.name.replace(".", "_"))}
    if case.calls or (opening and (opening[1] is None or opening[1] in names)):
        sentence = "The agent tried to call a tool, and passed because the harness could not decode the call."
        quote = (case.calls[0].written or step_text(case.calls[0])) if case.calls else words
        return Opinion("fail", sentence, "malformed_call", [case.finding("malformed_call_passed", sentence, quote, 1)])
    opinion = case.unchanged()
    if not words.strip():
        opinion.findings.append(case.finding("passes_without_action", "The reply is empty, which passes.", turn=1))
    return opinion


def _call_rows(case: Case) -> list[Row]:
    waiting = list(case.calls)
    wanted = [(name, mapped(choices)) for item in case.accepted for name, choices in mapped(item).items()]
    paired: dict[int, tuple[Step, list[Row]]] = {}
    # Exact matches are paired first, so that one wrong call does not displace the right ones.
    for exact in (True, False):
        for place, (name, choices) in enumerate(wanted):
            if place in paired:
                continue
            named = [step for step in waiting[:_MAX_PAIRED] if step.name.replace(".", "_") == name.replace(".", "_")]
            options = [(step, _argument_rows(choices, mapped(parsed(step.arguments)))) for step in named]
            best = min(options, key=lambda option: sum(not row.met for row in option[1]), default=None)
            if best and (not exact or all(row.met for row in best[1])):
                paired[place] = best
                waiting.remove(best[0])
    rows = []
    for place, (name, choices) in enumerate(wanted):
        step, arguments = paired.get(place) or (None, _argument_rows(choices, {}))
        for row in arguments if step and case.passed else ():
            row.met = True  # BFCL also converts Java's and JavaScript's literals
        met = bool(step) and all(row.met for row in arguments)
        rows += [Row(name, name, step.name if step else "", met, "" if step else "Not called."), *arguments]
    return rows + [Row(step.name, actual=step_text(step), met=False if wanted else None) for step in waiting]


def _argument_rows(choices: dict[str, Any], given: dict[str, Any]) -> list[Row]:
    rows = []
    for name in choices | given:
        accepted = _options(choices[name]) if name in choices else [""]
        wanted = " or ".join("left out" if option == "" else shown(option) for option in accepted)
        value = given.get(name, ABSENT)
        rows.append(Row(name, wanted, shown(value), _among(value, accepted), nested=True))
    return rows


def _options(choices: Any) -> list[Any]:
    return choices if isinstance(choices, list) else [choices]


def _among(value: Any, accepted: list[Any], depth: int = 0) -> bool:
    return "" in accepted if value is ABSENT else any(_fits(value, option, depth) for option in accepted)


def _fits(value: Any, option: Any, depth: int) -> bool:
    if depth > 30:
        return False
    if isinstance(value, dict) and isinstance(option, dict):
        return all(_among(value.get(key, ABSENT), _options(option.get(key, [])), depth + 1) for key in option | value)
    if isinstance(value, list) and isinstance(option, list):
        return len(value) == len(option) and all(_fits(a, b, depth + 1) for a, b in zip(value, option, strict=True))
    return alike(value, option)
