"""The usual ways to write a label, a verdict and a whole number."""

import re
from typing import Literal

from benchmarks.trajectory import Outcome

LabelValue = Literal["pass", "fail", "unsure"]
_PASS = ("pass", "passed", "yes", "y", "true", "success", "successful", "correct", "1")
_FAIL = ("fail", "failed", "no", "n", "false", "failure", "incorrect", "0")
_UNSURE = ("unsure", "uncertain", "unclear", "abstain", "?")
_LABELS: dict[str, LabelValue] = {
    **dict.fromkeys(_PASS, "pass"),
    **dict.fromkeys(_FAIL, "fail"),
    **dict.fromkeys(_UNSURE, "unsure"),
}
_WHOLE = re.compile(r"0*([0-9]+?)(?:[.,]00?)?")  # not ".000", which may be thousands


def plain(cell: str) -> str:
    """Without what a spreadsheet or a typist adds: spaces, capitals, and the zeros of 007 or 7.0."""
    text = cell.strip().casefold()
    whole = len(text) < 40 and _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def label_of(cell: str) -> LabelValue:
    if value := _LABELS.get(cell) or _LABELS.get(plain(cell)):
        return value
    raise ValueError(f"{quoted(cell)} is not pass, fail or unsure")


def outcome_of(cell: str) -> Outcome:
    word = plain(cell)
    if word == "error":
        return "error"
    if value := _LABELS.get(word):
        return "abstain" if value == "unsure" else value
    raise ValueError(f"{quoted(cell)} is not pass, fail, error or abstain")


def trial_of(cell: str) -> int:
    digits = plain(cell)
    if not (digits.isascii() and digits.isdigit() and len(digits) < 9 and int(digits) <= 1_000_000):
        raise ValueError(f"trial {quoted(cell)} is not a whole number from 0 to 1,000,000")
    return int(digits)


def quoted(cell: str) -> str:
    return repr(cell[:60]) if cell.strip() else "an empty cell"
