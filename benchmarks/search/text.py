"""What text is searched, and what a word is. The index and the matcher share these rules."""

import re
from collections.abc import Iterator

from msgspec import Raw, Struct, json

from benchmarks.trajectory import Step

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, and Hangul joins its particles on.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
LETTER = rf"[^\W_{_UNSPACED}]"
"""A letter or digit of a script that puts spaces between words."""
CHARACTER = rf"(?:[{_UNSPACED}](?<=\w))"
"""One of a script that does not, so a word may start at any of them."""
JOINERS = "_.-"
_PARTS = ("name", "via", "text", "arguments", "result", "reasoning", "written")

# Each level of nesting doubles the backslashes. Starting at a run's first one keeps a long run linear.
_BACKSLASHES = r"\\(?<!\\\\)\\*+"
_UTF16 = re.compile(_BACKSLASHES + r"u[0-9a-fA-F]{4}(?:\\++u[0-9a-fA-F]{4})*+")
_CODE_POINT = re.compile(_BACKSLASHES + "(x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8})")
_SPACE = re.compile(_BACKSLASHES + "[nrtbf]")
_PLAINLY_SPACE = re.compile(_BACKSLASHES + "[nrtbf](?![a-z])")
_MAYBE_NO_ESCAPE = re.compile(r"\\[nrtbfx][a-z]|\\x\d")
_WHITESPACE = re.compile(r"\s+")
_QUOTE = re.compile(_BACKSLASHES + "(?=[\"'/])")


class Transcript(Struct):
    """The searched part of a stored record. Steps stay JSON, since a match needs few of them decoded."""

    case: str
    steps: list[Raw] = []


decode_step = json.Decoder(Step).decode


def texts_of(step: Step) -> Iterator[tuple[str, str]]:
    """Each reading of each part, with the part's name."""
    for part in _PARTS:
        if text := getattr(step, part):
            for reading in readings(text):
                yield part, reading


def readings(text: str) -> Iterator[str]:
    r"""The text with its escapes decoded; and again without those, as in C:\new\table, that may be none."""
    if "\\" not in text:
        yield text
        return
    if "\\u" in text:  # much quicker than a pattern that finds nothing
        text = _UTF16.sub(_from_utf16, text)
    spaced = _SPACE.sub(" ", text)
    yield _CODE_POINT.sub(_from_code_point, spaced) if "\\x" in spaced or "\\U" in spaced else spaced
    if _MAYBE_NO_ESCAPE.search(text):
        yield _PLAINLY_SPACE.sub(" ", text)


def fold(text: str) -> str:
    """Lower case of the same length, so that a place in one is a place in the other."""
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("ı", "i")


def tidy(text: str) -> str:
    """For showing: one line, without the backslashes before quotes."""
    return _WHITESPACE.sub(" ", _QUOTE.sub("", text))


def _from_utf16(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("\\", "").replace("u", "")).decode("utf-16-be", "replace")


def _from_code_point(escape: re.Match[str]) -> str:
    return int(escape[1][1:], 16).to_bytes(4).decode("utf-32-be", "replace")
