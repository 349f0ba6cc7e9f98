"""Finds a model's quote in the text that it claims to quote."""

import re

_WORD = re.compile(r"\w+")
_ELLIPSIS = re.compile(r"\.{3}|…")


def span_of(quote: str, text: str) -> tuple[int, int] | None:
    """The words must be the same and in order; case, spacing and punctuation may differ, and "..." skips words."""
    if quote.strip() and (at := text.find(quote)) >= 0:
        return at, at + len(quote)
    start, end = None, 0
    for part in _ELLIPSIS.split(quote):
        if words := _WORD.findall(part):
            found = re.compile(r"(?<!\w)" + r"\W+".join(map(re.escape, words)) + r"(?!\w)", re.I).search(text, end)
            if not found:
                return None
            start, end = found.start() if start is None else start, found.end()
    return None if start is None else (start, end)
