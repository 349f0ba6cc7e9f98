"""Where in a transcript the terms are, with the text around them."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.search.query import Term
from benchmarks.search.text import Transcript, decode_step, fold, texts_of, tidy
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
    """A match of every term; nothing unless they are all there."""
    found = list(first_matches(transcript, terms))
    return found if sum(len(snippet.terms) for snippet in found) == len(terms) else []


def first_matches(transcript: Transcript, terms: list[Term], zoom: int = 1) -> Iterator[Snippet]:
    missing = list(terms)
    for step, number, part, text in _texts(transcript, missing):
        folded = fold(text)
        for term in terms:
            if term in missing and (span := next(term.spans(folded, inside_words=step is None), None)):
                start, end = max(span[0] - _BEFORE * zoom, 0), span[1] + _AFTER * zoom
                marks = _marks(folded, start, end, terms, inside_words=step is None)
                marks.setdefault(span, term)
                shown = [one for one in missing if one is term or one in marks.values()]
                yield Snippet(step, number, part, _runs(text, start, end, sorted(marks)), shown)
                missing[:] = [one for one in missing if one not in shown]
        if not missing:
            return


def _texts(transcript: Transcript, missing: list[Term]) -> Iterator[tuple[Step | None, int, str, str]]:
    yield None, 0, "case", transcript.case
    for number, step in _likeliest_first(transcript, missing):
        for part, text in texts_of(step):
            yield step, number, part, text


def _likeliest_first(transcript: Transcript, missing: list[Term]) -> Iterator[tuple[int, Step]]:
    """Every step, but first those whose JSON hints at a missing term. The system prompt says the least among them."""
    prompts, others = [], []
    for number, json in enumerate(transcript.steps, 1):
        lowered = bytes(json).lower()
        if not any(term.hinted_in(lowered) for term in missing):
            others.append((number, json))
        elif (step := decode_step(json)).kind == "system":
            prompts.append((number, step))
        else:
            yield number, step
    yield from prompts
    yield from ((number, decode_step(json)) for number, json in others)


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
