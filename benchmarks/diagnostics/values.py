"""Ids, numbers and dates in text, compared by value rather than by spelling."""

import re
import unicodedata
from datetime import date
from typing import Any, Literal, NamedTuple

from benchmarks.diagnostics.state_diff import differences

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May|MAY)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_UNIT = r"(?:st|nd|rd|th|[kmgt]b|[kmc]?[gm]|ml|lbs?|oz|ft|mph|ms|[hsx]|usd|eur|gbp)"
# ASCII, so that a number is found where Chinese or Japanese text touches it.
_VALUE = re.compile(
    rf"""(?<!\w)(?:
      (?P<iso>\d{{4}}(?:-\d\d?-|/\d\d?/|年\d\d?月)\d\d?)(?:日|T(?=\d)|(?![\w]|-\w))
    | (?P<slashed>\d\d?/\d\d?/\d{{4}})\b
    | (?P<worded>(?:(?:{_MONTH}|may)\.?\ {_DAY}(?![.:]\d)|{_DAY}\ (?:of\ )?{_MONTH})(?:,?\ \d{{4}}\b)?)
    | (?P<id>[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}\b|\d++(?:\.\d++){{2,}}+|0\d++(?!\.\d)\b)
    | (?P<number>(?:(?<![-%)])[-−])?(?:[$€£¥]-?|usd|eur|gbp)?
        (?>(?:\d{{1,3}}(?:,\d{{3}}(?!\d)){{1,30}}+|\d++)(?:\.\d++)?|(?<!\.)\.\d++)){_UNIT}?(?!\w)
    | (?P<code>[a-z_]*+\d\w*+(?:\.\d\w*+)*+)
    ) | (?<=\dT)(?P<hour>\d\d)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_TIME = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d))?(?:\ ?([ap])\.?m\b)?", re.ASCII | re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]+")
_FIGURE = re.compile(r"(?:(?<![^\W_])[-−][$€£¥]?)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*%?")
_THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?%?")


class Value(NamedTuple):
    kind: Literal["id", "number", "date", "time"]
    value: str
    """An id in lower case, a number as "-1628.5", a date as "2024-05-03" ("05-03" with no year), a time as "15:00"."""
    start: int
    end: int


def values_in(text: str) -> list[Value]:
    """In order of appearance. Amounts are numbers; 05/03/2024 is read month first unless it cannot be."""
    found: list[Value] = []
    at = 0
    while match := _VALUE.search(text, at):
        start, at = match.span()
        group = match.lastgroup or ""
        written = match[group].lower()
        if text.startswith(":", at) and (time := _TIME.match(text, start)):
            at = time.end()
            found.append(Value("time", _time(time), start, at))
        elif group == "number":
            found.append(Value("number", _number(written), start, at))
        elif group in ("iso", "slashed", "worded") and (day := _date(group, written)):
            found.append(Value("date", day, start, at))
        else:
            found.append(Value("id", written, start, at))
    return found


def mentions(text: str, expected: str) -> bool:
    """Whether the text states the expected number, amount, date or phrase, as whole words and by value."""
    wanted = _terms(expected)
    if not wanted:
        return expected.strip() in text
    # A date without a year is met by that day of any year.
    pattern = " ".join(
        rf"(?:\d{{4}}-)?{term}" if re.fullmatch(r"\d\d-\d\d", term) else re.escape(term) for term in wanted
    )
    return re.search(f" {pattern} ", f" {' '.join(_terms(text))} ") is not None


def cosmetic(a: Any, b: Any) -> bool:
    """Whether the two differ, and only in the case, spacing or punctuation of text."""
    found = differences(a, b)
    return bool(found) and all(
        isinstance(each.before, str) and isinstance(each.after, str) and _essence(each.before) == _essence(each.after)
        for each in found
    )


def _essence(text: str) -> tuple[str, list[str]]:
    text = unicodedata.normalize("NFC", text.casefold())
    # Symbols such as $, < and + carry meaning, so only punctuation and spacing go.
    letters = "".join(c for c in text if not c.isspace() and unicodedata.category(c)[0] != "P")
    figures = _FIGURE.findall(text)
    return letters, [figure.replace(",", "") if _THOUSANDS.fullmatch(figure) else figure for figure in figures]


def _terms(text: str) -> list[str]:
    terms: list[str] = []
    at = 0
    for value in values_in(text):
        terms += _WORD.findall(text[at : value.start].casefold())
        terms.append(value.value)
        at = value.end
        if value.kind == "number" and (
            unit := re.search(r"\d(?!st|nd|rd|th)([a-z]+)$", text[value.start : at].lower())
        ):
            terms.append(unit[1])
    return terms + _WORD.findall(text[at:].casefold())


def _number(written: str) -> str:
    whole, _, fraction = written.lstrip("-−$€£¥usdergbp").replace(",", "").partition(".")
    digits = f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")
    return f"-{digits}" if digits != "0" and ("-" in written or "−" in written) else digits


def _time(match: re.Match[str]) -> str:
    hour, minute, second, half = match.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return f"{hours:02}:{minute}" + (f":{second}" if second and second != "00" else "")


def _date(layout: str, written: str) -> str | None:
    numbers = [int(part) for part in re.findall(r"\d+", written)]
    year: int | None
    if layout == "iso":
        year, month, day = numbers
    elif layout == "slashed":
        month, day, year = numbers
        if month > 12:
            month, day = day, month
    else:
        month = next(number for number, name in enumerate(_MONTHS, 1) if name in written)
        day, year = numbers[0], numbers[1] if len(numbers) > 1 else None
    try:
        text = date(year or 2000, month, day).isoformat()
    except ValueError:
        return None
    return text if year else text[5:]
