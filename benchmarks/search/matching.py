"""Where in a transcript the terms are, with the text around them."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.search.query import Term
from benchmarks.search.text import PARTS, Transcript, fold, readings, tidy
from benchmarks.trajectory import Step

_BEFORE = 50
_AFTER = 110
_ROLES = {"system": "System prompt", "user": "User", "assistant": "Agent"}


@dataclass
class Snippet:
    step: Step | None
    """None for the case id."""
    number: int
    part: str
    runs: list[tuple[str, bool]]
    """Stretches of text, and whether each is a match."""
    terms: list[Term]

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)

    @property
    def place(self) -> str:
        if self.step is None:
            return "Case id"
        return f"{self.number} {self.step.name[:60] if self.step.kind == 'call' else _ROLES[self.step.kind]}"


def snippets(transcript: Transcript, terms: list[Term]) -> list[Snippet]:
    """The first match of every term; nothing unless they are all there."""
    found = list(first_matches(transcript, terms))
    return found if sum(len(snippet.terms) for snippet in found) == len(terms) else []


def first_matches(transcript: Transcript, terms: list[Term], zoom: int = 1) -> Iterator[Snippet]:
    missing = list(terms)
    for step, number, part, text in _texts(transcript):
        folded = fold(text)
        for term in terms:
            if term in missing and (span := next(term.spans(folded, inside_words=step is None), None)):
                start, end = max(span[0] - _BEFORE * zoom, 0), span[1] + _AFTER * zoom
                marks = _marks(folded, start, end, terms, inside_words=step is None)
                marks.setdefault(span, term)
                shown = [one for one in missing if one is term or one in marks.values()]
                yield Snippet(step, number, part, _runs(text, start, end, sorted(marks)), shown)
                missing = [one for one in missing if one not in shown]
        if not missing:
            return


def _texts(transcript: Transcript) -> Iterator[tuple[Step | None, int, str, str]]:
    """The system prompt comes last, since it says the least about this attempt."""
    yield None, 0, "case", transcript.case
    for number, step in sorted(enumerate(transcript.steps, 1), key=lambda numbered: numbered[1].kind == "system"):
        for part in PARTS:
            if text := getattr(step, part):
                for reading in readings(text):
                    yield step, number, part, reading


def _marks(folded: str, start: int, end: int, terms: list[Term], inside_words: bool) -> dict[tuple[int, int], Term]:
    """One character more on each side tells whether a word starts or ends at the edge."""
    first = max(start - 1, 0)
    return {
        (first + left, first + right): term
        for term in terms
        for left, right in term.spans(folded[first : end + 1], inside_words)
        if start <= first + left and first + right <= end
    }


def _runs(text: str, start: int, end: int, marks: list[tuple[int, int]]) -> list[tuple[str, bool]]:
    runs = [("…" if start else "", False)]
    for left, right in marks:
        if right > start:
            runs += [(text[start:left], False), (text[max(left, start) : right], True)]
            start = right
    runs.append((text[start:end] + ("…" if end < len(text) else ""), False))
    return [(tidy(stretch), marked) for stretch, marked in runs if stretch]
