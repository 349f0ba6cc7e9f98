"""The status that a judge wrote, however it formatted it."""

import re
from typing import Literal, NamedTuple

import msgspec

Said = Literal["pass", "fail"]

LONGEST_ENDING = 20_000
"""Only this much of a reply's end is searched."""

_PASS = r"success(?:ful)?|succeeded|pass(?:ed)?|correct"
_FAIL = r"fail(?:ure|ed)?|unsuccessful|incorrect|not[ _](?:an? )?(?:success(?:ful)?|pass(?:ed)?|correct)"
_MARKS = r"""[\s*_`"'“”‘’«»\[\]()<>#\\✅❌✔✓✗\ufe0f-]{0,24}"""
# Whatever follows the word must not qualify it, as in "success criteria unmet" or "success or failure".
_ENDS = (
    r"""(?![*_`"'”’ ]{0,8}(?:\?|[/|]\W{0,3}(?:succ|fail|pass)|[,(]? ?(?:or|but|if|only|partial\w*)\b))"""
    r"""(?=[*_`"'”’» \t\r]{0,8}(?:$|[^\w\s*`"'”’»-]|-\s|(?:because|since|due)\b))"""
)
_WORD = re.compile(rf"{_MARKS}(?:(?P<fail>{_FAIL})|{_PASS}){_ENDS}", re.IGNORECASE | re.MULTILINE)
_LETTER = re.compile(rf"{_MARKS}(?:(?P<fail>I|P|incorrect|partial)|C|correct){_ENDS}", re.IGNORECASE | re.MULTILINE)
_TEMPLATE = re.compile(rf"{_MARKS}success{_MARKS}(?:or|/|\|){_MARKS}failure", re.IGNORECASE)
_AFTER_LABEL = r"""[*_`"'”\\ \t]{0,8}(?:[:\uff1a=>|]|\r?$|(?:is|-|—)\s)"""
_STATUS = re.compile(rf"(?:status|verdict){_AFTER_LABEL}", re.IGNORECASE | re.MULTILINE)
_GRADE = re.compile(rf"grade{_AFTER_LABEL}", re.IGNORECASE | re.MULTILINE)
_OPENING = re.compile(
    r"(?:(?P<line>^)|(?<=[.!。])|(?<=\\n))[\W_]*(?:(?:so|therefore|thus)\W+)?(?:(?:the|my) )?"
    r"(?P<final>(?:final|overall)[ _])?(?:task[ _])?\Z",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d_]")
_FENCE = re.compile(r"\A```\w*|```\Z")


class Status(NamedTuple):
    said: Said
    quote: str


class _Mention(NamedTuple):
    status: Status | None
    final: bool
    own_line: bool
    closes: bool


def read_word(text: str) -> Status | None:
    """A reply that is nothing but a status."""
    word = _WORD.match(text)
    return _status(word, text) if word and not _LETTERS.search(text, word.end()) else None


def read_status(reply: str) -> Status | None:
    """None where the reply gives no status, hedges, or gives several and concludes with none."""
    return read_word(reply) or _from_json(reply) or _conclusion(reply, _STATUS, _WORD)


def read_grade(reply: str) -> Status | None:
    """Inspect's `GRADE: C`. Partial credit is no pass."""
    return _conclusion(reply, _GRADE, _LETTER)


def _status(word: re.Match[str], quote: str) -> Status:
    return Status("fail" if word["fail"] else "pass", quote.strip())


def _from_json(reply: str) -> Status | None:
    if not reply.lstrip().startswith(("{", "```")):
        return None
    try:
        fields = msgspec.json.decode(_FENCE.sub("", reply.strip()), type=dict[str, object])
    except (ValueError, RecursionError):
        return None
    for key, value in fields.items():
        if key.lower() in ("status", "verdict") and isinstance(value, str) and (status := read_word(value)):
            return Status(status.said, f'"{key}": "{value}"')
    return None


def _conclusion(reply: str, label: re.Pattern[str], value: re.Pattern[str]) -> Status | None:
    text = reply[-LONGEST_ENDING:]
    mentions = [mention for found in label.finditer(text) if (mention := _mention(text, found, value))]
    if not mentions:
        return None
    if finals := [one for one in mentions if one.final and one.status]:
        return finals[-1].status
    if mentions[-1].closes and mentions[-1].own_line:
        return mentions[-1].status
    deciding = [one for one in mentions if one.own_line or one.closes]
    opinions = {one.status.said if one.status else None for one in deciding}
    return deciding[-1].status if len(opinions) == 1 else None


def _mention(text: str, label: re.Match[str], value: re.Pattern[str]) -> _Mention | None:
    """Only a label that opens a line or a sentence counts: "order status: failed" is about something else."""
    before = text[max(0, label.start() - 40) : label.start()].rpartition("\n")[2]
    opening = _OPENING.search(before)
    if not opening or before.endswith("</") or _TEMPLATE.match(text, label.end()):
        return None
    word = value.match(text, label.end())
    end = word.end() if word else label.end()
    rest_of_line = text[end : end + 80].partition("\n")[0]
    status = _status(word, text[label.start() : end] + rest_of_line) if word else None
    closes = not _LETTERS.search(text, end)
    return _Mention(status, bool(opening["final"]), opening["line"] is not None, closes)
