"""The retrieval gate: finds a question's golden item, and abstains when no item covers it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np

from benchmarks.cargo.embedding import Embed
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.reading import masked, stems
from harnesslab.errors import Refusal

_WHOLE_WEIGHT = 4
_LEXICAL_SHARE = 0.05
_LEFT_OUT_REFUSED = 0.5
"""A golden question is nearer to its neighbours than real uncovered questions are, so half is enough."""
_BOUNDS = {True: (0.35, 0.38), False: (0.15, 0.35)}
"""For the default threshold, with and without embeddings: above these, freely worded questions are lost."""
_AT_ONCE = 256


class Match(NamedTuple):
    golden: Golden
    confidence: float
    covered: bool


class CurvePoint(NamedTuple):
    threshold: float
    coverage: float
    """The share of questions that are judged."""
    risk: float
    """The share of those that should not have been."""


Example = tuple[float, bool]
"""A confidence, and whether the nearest golden item did cover the question."""


class Gate:
    def __init__(self, golden: Sequence[Golden], embed: Embed | None, threshold: float | None = None) -> None:
        """Without `embed` it matches by words. Without `threshold` it calibrates itself on the golden set."""
        if not golden:
            raise Refusal("The golden set is empty.")
        if threshold is not None and not 0 <= threshold <= 1:
            raise Refusal("The gate's threshold must be from 0 to 1.")
        self.golden, self._embed = list(golden), embed
        self.unchecked = [] if embed else ["semantic_gate"]
        questions, references = [masked(one.question) for one in golden], [masked(one.reference) for one in golden]
        self._exact = {question.casefold(): n for n, question in enumerate(questions) if question}
        self._index_words(questions, references)
        self._questions, self._references = self._vectors(questions), self._vectors(references)
        if embed:
            whole = self._vectors([f"{q} {r}" for q, r in zip(questions, references, strict=True)])
            self._items = _unit(_WHOLE_WEIGHT * whole + self._questions + self._references)
        self.examples = self._left_out(questions)
        """From the golden set alone: each question with its own item taken out, and with only its reference left."""
        low, high = _BOUNDS[bool(embed)]
        refused = np.quantile([score for score, _ in self.examples[::2]], _LEFT_OUT_REFUSED)
        self.threshold = round(float(np.clip(refused, low, high)), 4) if threshold is None else threshold

    def match(self, questions: Sequence[str]) -> list[Match]:
        matches = []
        for at in range(0, len(questions), _AT_ONCE):
            texts = [masked(question) for question in questions[at : at + _AT_ONCE]]
            for text, row in zip(texts, self._scores(texts, self._vectors(texts)), strict=True):
                exact = self._exact.get(text.casefold())
                best, confidence = (int(row.argmax()), _confidence(row)) if exact is None else (exact, 1.0)
                matches.append(Match(self.golden[best], confidence, confidence >= self.threshold))
        return matches

    def labelled(self, labels: Sequence[tuple[str, str]]) -> list[Example]:
        """Each label is a question and the id of the golden item that covers it, or "" for none."""
        matches = self.match([question for question, _ in labels])
        return [(one.confidence, one.golden.id == id) for one, (_, id) in zip(matches, labels, strict=True)]

    def _vectors(self, texts: Sequence[str]) -> Any:
        if not self._embed:
            return None
        return _unit(np.asarray(self._embed([text or "?" for text in texts]), dtype=np.float32))

    def _index_words(self, questions: Sequence[str], references: Sequence[str]) -> None:
        self._holders: dict[str, dict[int, float]] = defaultdict(dict)
        for number, (question, reference) in enumerate(zip(questions, references, strict=True)):
            for word, weight in (dict.fromkeys(stems(reference), 0.7) | dict.fromkeys(stems(question), 1.0)).items():
                self._holders[word][number] = weight

    def _lexical(self, text: str) -> Any:
        """The share of the question's words, weighted by rarity, that each item holds."""
        row, total = np.zeros(len(self.golden)), 0.0
        for word in set(stems(text)):
            holders = self._holders.get(word, {})
            rarity = log(1 + len(self.golden) / max(len(holders), 1))
            total += rarity
            row[list(holders)] += rarity * np.fromiter(holders.values(), float)
        return row / (total or 1)

    def _scores(self, texts: Sequence[str], vectors: Any) -> Any:
        lexical = np.array([self._lexical(text) for text in texts])
        if vectors is None:
            return lexical
        return (1 - _LEXICAL_SHARE) * (vectors @ self._items.T) + _LEXICAL_SHARE * lexical

    def _left_out(self, questions: Sequence[str]) -> list[Example]:
        examples = []
        for number, row in enumerate(self._scores(questions, self._questions)):
            examples.append((_confidence(np.delete(row, number)), False))
            if self._embed:
                row[number] = float(self._questions[number] @ self._references[number])
            else:
                words = set(stems(questions[number]))
                row[number] = len(words & set(stems(self.golden[number].reference))) / max(len(words), 1)
            examples.append((_confidence(row), int(row.argmax()) == number))
        return examples


def _unit(vectors: Any) -> Any:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _confidence(row: Any) -> float:
    return round(min(float(row.max(initial=0)), 1.0), 4)


def risk_coverage(examples: Sequence[Example]) -> list[CurvePoint]:
    """One point for each distinct confidence, strictest first."""
    counts, wrong = Counter(score for score, _ in examples), Counter(score for score, right in examples if not right)
    curve, judged, faults = [], 0, 0
    for score in sorted(counts, reverse=True):
        judged, faults = judged + counts[score], faults + wrong[score]
        curve.append(CurvePoint(score, judged / len(examples), faults / judged))
    return curve


def threshold_for(examples: Sequence[Example], risk: float = 0.05) -> float:
    """The lowest threshold at which no more than this share of the judged examples are wrong."""
    return min((point.threshold for point in risk_coverage(examples) if point.risk <= risk), default=1.0)
