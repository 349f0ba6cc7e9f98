"""Makes a golden item's bench items by rule, rewords them, and says why one is not valid."""

from random import Random
from typing import NamedTuple

from msgspec import Struct, structs

from benchmarks.cargo.asking import ReplyTo, asking
from benchmarks.cargo.bench import faults
from benchmarks.cargo.bench.cases import constants, contradicted, transferred
from benchmarks.cargo.bench.items import TRUTHS, Item
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.reading import mentions_in
from harnesslab.llm.messages import NoAnswer, chat_request

_REWORD = """Rewrite the text in your own words and sentence structure. Keep every statement, step, condition and value
exactly as it means, even one that looks mistaken. Add nothing, correct nothing and leave nothing out."""
_CHECK = """"draft" was made from "original", by one deliberate change or by none. "reworded" should say what "draft"
says. Give "change_survives": whether "reworded" differs from "original" in the way that "draft" does (true if "draft"
does not differ). Give "nothing_else_changed": whether "reworded" has every statement, step, condition and value of
"draft", with the same meaning, and no other."""


class Reworded(Struct):
    text: str


class Validation(Struct):
    reasoning: str
    change_survives: bool
    nothing_else_changed: bool


class Draft(NamedTuple):
    item: Item
    clean: str
    """The answer before its fault."""


def drafts_of(golden: Golden, seed: int) -> list[Draft]:
    """One for each family and kind that the reference offers."""
    random = Random(f"{seed}/{golden.id}")
    case = transferred(golden, random)
    stated = [value for value in case.values if value.written in case.answer]
    ticket = f" I have logged this under ticket TK-{random.randrange(100_000, 1_000_000)}."
    options = {
        ("transfer", ""): [case.answer],
        ("unverifiable", ""): [case.answer + ticket],
        **{
            ("contradiction", kind): [contradicted(case, value, random) for value in stated if value.kind == kind]
            for kind in ("id", "date", "amount", "status")
        },
        ("procedure", "step_deleted"): faults.steps_deleted(case.answer),
        ("procedure", "condition_inverted"): faults.conditions_inverted(case.answer),
        ("procedure", "policy_swapped"): faults.policies_swapped(case.answer, constants(golden)),
    }
    drafts = []
    for (family, kind), answers in options.items():
        if answers:
            name = f"b{random.getrandbits(48):012x}"  # an id that tells an annotator nothing
            trace = name, case.question, random.choice(answers), case.context
            item = Item(*trace, golden_id=golden.id, family=family, kind=kind, truth=TRUTHS[family])
            drafts.append(Draft(item, case.answer))
    return drafts


def finished(draft: Draft, model: str = "", reply_to: ReplyTo | None = None) -> Item | str:
    """The valid item, or the reason for dropping it."""
    item = draft.item
    if item.truth == "fail" and item.answer in (draft.clean, ""):
        return "no_fault"
    if reply_to is None:
        return item
    try:
        messages, _ = asking(_REWORD, {"text": item.answer}, Reworded)
        text = reply_to(chat_request(model, messages, shape=Reworded)).parsed(Reworded).text.strip()
        if not text or _values(text) != _values(item.answer):
            return "values_changed"
        messages, _ = asking(_CHECK, {"original": draft.clean, "draft": item.answer, "reworded": text}, Validation)
        found = reply_to(chat_request(model, messages, shape=Validation)).parsed(Validation)
    except NoAnswer as fault:
        return fault.problem
    if not found.change_survives or (item.truth == "fail" and text == draft.clean):
        return "fault_lost"
    return structs.replace(item, answer=text) if found.nothing_else_changed else "meaning_changed"


def _values(text: str) -> set[tuple[str, str]]:
    """Without bare counts, which come and go with numbered lists."""
    return {
        (one.value, one.unit) for one in mentions_in(text) if one.kind != "number" or one.unit or len(one.value) > 2
    }
