"""Expected against actual, as tables."""

from benchmarks.diagnostics.examination import Panel, Row
from benchmarks.diagnostics.state_diff import ABSENT, shown
from benchmarks.diagnostics.tau.actions import TRANSFER, Pair, is_cosmetic
from benchmarks.diagnostics.tau.facts import Facts

_COMPONENTS = {
    "db": "Database",
    "action": "Actions",
    "communicate": "Communication",
    "env_assertion": "Environment assertions",
    "nl_assertion": "Judged assertions",
}
_WORDS = {True: "met", False: "not met", None: "not recorded"}
_MAX_DIFFERENCES = 100


def panels_of(facts: Facts) -> list[Panel]:
    panels = [_call(facts, pair) for pair in facts.pairs if pair.step and facts.knows_task]
    panels += [_missing(facts), _database(facts), *_checks(facts), _reward(facts)]
    return [panel for panel in panels if panel.rows or panel.note]


def _call(facts: Facts, pair: Pair) -> Panel:
    assert pair.step
    name, after = pair.step.name, pair.step.id
    state_differs = facts.state.met is not True and "DB" in facts.basis
    if pair.expected is None:
        rows = [Row(name, "not called", "called", False)]
        rows += [Row(key, "", shown(value), nested=True) for key, value in pair.given.items()]
        return Panel(f"Write not in the reference: {name}", rows, after=after, failed=state_differs)
    agrees = pair.agrees
    rows = [Row(name, "called", "refused by the tool" if pair.step.failed else "called", agrees)]
    for key, likeness in pair.compared().items():
        expected, actual = shown(pair.expected.arguments.get(key, ABSENT)), shown(pair.given.get(key, ABSENT))
        note = "Spelling or order only" if likeness == "cosmetic" else ""
        rows.append(Row(key, expected, actual, likeness != "different", note, nested=True))
    return Panel(f"Expected action: {name}", rows, after=after, failed=state_differs and not agrees)


def _missing(facts: Facts) -> Panel:
    rows = []
    required = {pair.index for pair in facts.missing}
    for pair in facts.pairs:
        if pair.expected and pair.step is None:
            excuse = "Expected of the user" if pair.expected.by == "user" else "Replayed, it changes nothing"
            met, note = (False, "") if pair.index in required else (None, excuse)
            rows.append(Row(pair.expected.name, "called", "not called", met, note))
            rows += [Row(key, shown(value), nested=True) for key, value in pair.expected.arguments.items()]
    return Panel("Expected actions that were not made", rows, failed=bool(required))


def _database(facts: Facts) -> Panel:
    rows = []
    if facts.stored_match is not None:
        rows.append(
            Row("As the harness recorded it", "same", "same" if facts.stored_match else "different", facts.stored_match)
        )
    found = facts.replay.differences if facts.replayed else []
    for each in found[:_MAX_DIFFERENCES]:
        cosmetic = is_cosmetic(each)
        rows.append(Row(each.path, shown(each.before), shown(each.after), cosmetic, "Spelling only" * cosmetic))
    notes = [facts.state.why, "" if facts.stored_match and not facts.replay.changes else facts.replay.problem]
    if len(found) > _MAX_DIFFERENCES:
        notes.append(f"The first {_MAX_DIFFERENCES} of {len(found)} differences are shown.")
    failed = "DB" in facts.basis and False in (facts.stored_match, facts.state.met)
    return Panel("Database", rows, " ".join(filter(None, notes)), failed=failed)


def _checks(facts: Facts) -> list[Panel]:
    notes = {each.text: each.why for each in facts.statements}
    if any(pair.step and pair.step.name == TRANSFER for pair in facts.pairs):
        unmet = [c.subject for c in facts.checks if c.subject.startswith(TRANSFER) and not c.met]
        notes |= dict.fromkeys(unmet, "The transfer was made; the harness also compares its free-text summary.")
    panels = []
    for kind, title in _COMPONENTS.items():
        if kind != "db" and (checks := [check for check in facts.checks if check.kind == kind]):
            rows = [Row(c.subject, "met", _WORDS[c.met], c.met, notes.get(c.subject, c.detail)) for c in checks]
            counted = checks[0].counted
            failed = counted and any(check.met is False for check in checks)
            panels.append(Panel(title, rows, "" if counted else "These did not count.", failed=failed))
    return panels


def _reward(facts: Facts) -> Panel:
    rows = []
    for kind, title in _COMPONENTS.items():
        results = [check.met for check in facts.checks if check.kind == kind]
        counted = kind.upper() in facts.basis
        if results or counted:
            met = False if False in results else True if results and all(results) else None
            actual = f"{results.count(True)} of {len(results)} met" if results else "nothing checked"
            rows.append(Row(title, "all met" * counted, actual, met, "Counted" if counted else "Not counted"))
    return Panel("Reward", rows, facts.verdict.evidence.reason, failed=facts.verdict.outcome == "fail")
