"""Whether a value is the one that a task wants, however it is spelled."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

from benchmarks.diagnostics.values import mentions, values_in
from benchmarks.veritas.shapes import listed

_MATCHERS = {"any_of", "has", "lacks", "between", "in_order", "exactly"}
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_CODE = re.compile(r"(?<![\w-])[a-z]++[-_]?\d[\w-]*+", re.IGNORECASE)
_HEDGE = re.compile(r"\b(?:or|not|either|maybe)\b", re.IGNORECASE)


def is_matcher(wanted: Any) -> bool:
    return isinstance(wanted, dict) and bool(wanted) and wanted.keys() <= _MATCHERS


def same(value: Any, wanted: Any) -> bool:
    """Text ignores case and spacing, numbers and dates go by value, lists ignore order, a record may hold more."""
    if is_matcher(wanted):
        return all(_meets(value, kind, operand) for kind, operand in wanted.items())
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(same(value.get(key), part) for key, part in wanted.items())
    if isinstance(wanted, list):
        return isinstance(value, list) and _paired(value, wanted, same)
    if isinstance(wanted, bool) or isinstance(value, bool) or wanted is None or value is None:
        return bool(value == wanted)
    if isinstance(wanted, int | float) or isinstance(value, int | float):
        left, right = (_whole_number(each) for each in (value, wanted))
        return left is not None and right is not None and abs(left - right) < 1e-6
    return isinstance(value, str) and _essence(value) == _essence(wanted)


def has(text: Any, *phrases: Any) -> bool:
    """Whether the text states every phrase, as whole words and by value. A list is a choice of phrases."""
    text = " ".join(map(str, text)) if isinstance(text, list) else text
    return isinstance(text, str) and all(any(mentions(text, str(one)) for one in _choices(each)) for each in phrases)


def number(value: Any) -> float | None:
    """The one number that a value states, as in "$1,200.50 in all"."""
    if isinstance(value, str):
        found = {float(each.value) for each in values_in(value) if each.kind == "number"}
        return found.pop() if len(found) == 1 else None
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else None


def answers(value: Any, wanted: Any) -> bool:
    """As `same`, but an answer may carry a unit, an article or a remark in brackets. It may not hedge."""
    if is_matcher(wanted):
        if "in_order" in wanted:
            items, order = _items(value), wanted["in_order"]
            return len(items) == len(order) and all(map(answers, items, order))
        if "between" in wanted:
            return same(value, wanted) or same(number(value), wanted)
        return any(answers(value, one) for one in wanted["any_of"]) if "any_of" in wanted else same(value, wanted)
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(answers(value.get(key), part) for key, part in wanted.items())
    if isinstance(wanted, list):
        return _paired(_items(value), wanted, answers)
    value = _unwrapped(value)
    if same(value, wanted):
        return True
    if not isinstance(value, str):
        return False
    if isinstance(wanted, bool):
        return _TRUTHS.get(re.split(r"[,.;:!]", value)[0].strip().casefold()) is wanted
    if _HEDGE.search(value):
        return False
    if isinstance(wanted, int | float):
        return same(number(value), wanted)
    if _TRUTHS.get(str(wanted).casefold()) is not None:
        return answers(value, _TRUTHS[wanted.casefold()])
    if when := _moment(wanted):
        stated = _moment(value, alone=False)
        return [each for each in stated if any((":" in each) == (":" in part) for part in when)] == when
    if _CODE.fullmatch(wanted):  # an id, perhaps with the name that it stands for
        return set(_CODE.findall(value.casefold())) == {wanted.casefold()}
    return _bare(wanted) in (_bare(value), _bare(re.sub(r"\s\([^()]*\)\.?$", "", value)))


def wrong_form(value: Any, wanted: Any) -> str | None:
    """The form to give an answer in, if this one cannot be compared. It depends on the wanted type, never its value."""
    if is_matcher(wanted):
        forms = [wrong_form(value, one) for one in wanted.get("any_of", ())]
        return forms[0] if forms and all(forms) else None
    if isinstance(wanted, dict):
        fits = isinstance(value, dict) and wanted.keys() <= value.keys()
        return None if fits else f"an object with the fields {', '.join(wanted)}"
    if isinstance(wanted, list):
        if wanted and isinstance(wanted[0], dict):
            form = next(filter(None, (wrong_form(item, wanted[0]) for item in _items(value))), None)
            return form and f"a list, each item {form}"
        plain = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
        return None if plain else "a list of bare values"
    value = _unwrapped(value)
    if isinstance(wanted, bool):
        return None if answers(value, True) or answers(value, False) else "true or false"
    if isinstance(wanted, int | float):
        return None if number(value) is not None else "one number"
    wordy = isinstance(value, dict | list) or len(str(value).split()) > max(6, 2 * len(str(wanted).split()))
    return "one bare value, such as a name, an id or a date" if wordy and wanted is not None else None


def _meets(value: Any, kind: str, operand: Any) -> bool:
    match kind:
        case "any_of":
            return any(same(value, one) for one in operand)
        case "has":
            return has(value, *_choices(operand))
        case "lacks":
            return not has(value, listed(operand))
        case "between":
            return isinstance(value, str if isinstance(operand[0], str) else int | float) and bool(
                operand[0] <= value <= operand[1]
            )
        case "in_order":
            return isinstance(value, list) and len(value) == len(operand) and all(map(same, value, operand))
    return bool(value == operand)


def _paired(values: list[Any], wanted: list[Any], fits: Any) -> bool:
    """One value for each wanted item, by augmenting paths, since a loose item could take a strict one's value."""
    if len(values) != len(wanted):
        return False
    owner: dict[int, int] = {}

    def place(item: int, tried: set[int]) -> bool:
        for index, value in enumerate(values):
            if index not in tried and fits(value, wanted[item]):
                tried.add(index)
                if index not in owner or place(owner[index], tried):
                    owner[index] = item
                    return True
        return False

    return all(place(item, set()) for item in range(len(wanted)))


def _choices(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _items(value: Any) -> list[Any]:
    return re.split(r"\s*(?:[,;\n]\s*(?:and )?| and )\s*", value.strip()) if isinstance(value, str) else _choices(value)


def _unwrapped(value: Any) -> Any:
    while isinstance(value, dict | list) and len(value) == 1:
        value = next(iter(value.values() if isinstance(value, dict) else value))
    return value


def _whole_number(value: Any) -> float | None:
    return None if isinstance(value, str) and not re.fullmatch(r"[-$€£\d,. ]+", value) else number(value)


def _moment(text: str, alone: bool = True) -> list[str]:
    """The date, the time or both that the text states; with `alone`, only if it says nothing else."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:00)?Z?", text):
        return [text[:10], text[11:16]]
    text = re.sub(r"(?<![:\d])(\d\d?) ?([ap]\.?m\b)", r"\1:00 \2", text, flags=re.IGNORECASE)
    found = [each for each in values_in(text) if each.kind in ("date", "time")]
    if alone and "".join("".join(text[each.start : each.end] for each in found).split()) != "".join(text.split()):
        return []
    return [each.value for each in sorted(found, key=lambda each: each.kind)]


@lru_cache(maxsize=4096)
def _essence(text: str) -> Any:
    text = " ".join(text.split())
    return (len(text) < 40 and _moment(text)) or text.casefold().rstrip(".")


def _bare(text: str) -> Any:
    return _essence(re.sub(r"^(?:the|an?) ", "", text.strip(" \"'`*"), flags=re.IGNORECASE))


def moment(text: str) -> datetime:
    """An ISO date, date and time, or time of day, without its zone."""
    return datetime.fromisoformat(f"2000-01-01T{text}" if text[2:3] == ":" else text).replace(tzinfo=None)
