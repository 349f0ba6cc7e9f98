"""Words, sentences and values in free text. Adds units, spelled numbers and hyphenated ids to `values_in`."""

import re
from functools import lru_cache
from typing import NamedTuple

from benchmarks.diagnostics.values import values_in

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())}
_SMALL |= {w: 10 * n for n, w in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty"], 2)}
_SMALL |= {"ninety": 90}
_NUMERAL = "|".join(_SMALL)
_SPELLED = re.compile(
    rf"\b(?:{_NUMERAL}|a(?= hundred| thousand))"
    rf"(?:[ -](?:hundred|thousand|(?:(?<=dred )and |(?<=sand )and )?(?:{_NUMERAL}))){{0,8}}\b",
    re.I,
)
_CODE = re.compile(r"(?<![\w-])(?:[A-Za-z]{1,12}[-_]|\d{1,12}-(?=[A-Z]{1,6}\b))(?:[A-Za-z0-9]{1,20}[-_]){0,5}\w{1,30}")
_DOTTED_DATE = re.compile(r"(\d\d?)[./](\d\d?)[./](\d{4})")
_UNIT = re.compile(
    r"[ -]?(?:(?:business|working|calendar|more|full)[ -])?(%|percent|per cent|dollar|euro|pound|usd|eur|gbp|minute"
    r"|hour|day|week|month|year|night|point|mile|km|kg|gb|tb|mb|kwh|mg)s?(?![a-z])",
    re.I,
)
_SAME_UNIT = dict.fromkeys(["dollar", "euro", "pound", "usd", "eur", "gbp"], "$") | {"percent": "%", "per cent": "%"}
_MONEY = re.compile(r"[$€£¥]|usd|eur|gbp", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\d\.)\s+(?=[A-Z\"(])|\n\s*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_ENDING = re.compile(r"(?<=...)(?:ations?|ments?|ings?|als?|ies|ied|ed|es|s|y|e)$")
_COMMON = """a about after again all also am an and any are as at be been before being but by can could d did do does
for from get got had has have hello here hi how i if in into is it its just ll m may me my no not now of on or our out
please re s shall she should so still t than thanks that the their them then there these they this those to up us ve
was we were what when where which who why will with would you your"""
_STOP = frozenset(_COMMON.split())


class Mention(NamedTuple):
    kind: str
    """id, number, date or time."""
    value: str
    start: int
    end: int
    unit: str = ""
    """"$" for any money, "%", "day" and so on."""
    also: str = ""
    """The other reading of a date such as 03/04/2025."""


@lru_cache(4096)
def mentions_in(text: str) -> tuple[Mention, ...]:
    found, rest = [], list(text)
    for code in _CODE.finditer(text):
        written = code[0]
        if re.search(r"\d", written) and (re.match(r"[A-Z]+[-_]|\d", written) or re.search(r"\d{3}|_", written)):
            found.append(Mention("id", re.sub(r"[-_]", "", written).lower(), *code.span()))
            rest[code.start() : code.end()] = "~" * len(written)
    for kind, value, start, end in values_in("".join(rest)):
        if parts := _DOTTED_DATE.fullmatch(text, start, end):
            one, two, year = map(int, parts.groups())
            day_first, month_first = f"{year}-{two:02}-{one:02}", f"{year}-{one:02}-{two:02}"
            found.append(Mention("date", value if kind == "date" else day_first, start, end, "", day_first))
            if kind != "date":
                found[-1] = found[-1]._replace(also=month_first)
        elif kind == "number":
            found.append(_number(text, value.lstrip("-"), start, end))
        else:
            found.append(Mention(kind, value.replace("_", ""), start, end))
    for spelled in _SPELLED.finditer(text):
        number = _number(text, str(_spelled(spelled[0])), *spelled.span())
        if number.unit or number.value != "1":
            found.append(number)
    return tuple(sorted(found, key=lambda one: one.start))


def _number(text: str, value: str, start: int, end: int) -> Mention:
    if _MONEY.search(text, start, end) or re.fullmatch(r"(?:USD|EUR|GBP) ", text[max(0, start - 4) : start]):
        return Mention("number", value, start, end, "$")
    if unit := _UNIT.match(text, end):
        return Mention("number", value, start, unit.end(), _SAME_UNIT.get(unit[1].lower(), unit[1].lower()))
    return Mention("number", value, start, end)


def _spelled(words: str) -> int:
    total = part = 0
    for word in re.split("[ -]", words.lower()):
        if word == "thousand":
            total, part = total + max(part, 1) * 1000, 0
        else:
            part = max(part, 1) * 100 if word == "hundred" else part + _SMALL.get(word, 0)
    return total + part


def sentences(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for gap in _SENTENCE_END.finditer(text) for edge in gap.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]


def stems(text: str) -> list[str]:
    """The words that carry meaning, cut so that "renews", "renewed" and "renewal" meet. Splits camelCase."""
    return [_stem(word) for word in map(str.lower, _WORD.findall(text)) if word not in _STOP]


@lru_cache(50_000)
def _stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word))[:6]


def masked(text: str) -> str:
    """Without the ids, dates and amounts that tie it to one case."""
    for one in reversed(mentions_in(text)):
        text = text[: one.start] + text[one.end :]
    return " ".join(text.replace("#", "").split())
