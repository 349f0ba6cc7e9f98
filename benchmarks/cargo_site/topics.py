"""Groups abstentions by the words that they share and the golden questions lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from benchmarks.cargo.reading import masked, stems
from benchmarks.models import Entry

_WORD = re.compile(r"[^\W\d_]{3,}")


class Topic(NamedTuple):
    title: str
    entries: list[Entry]


def by_topic(entries: Sequence[Any], golden_questions: Iterable[str]) -> list[Topic]:
    """Each entry carries its `title`. The largest topic comes first, and those that share nothing last."""
    known = {stem for question in golden_questions for stem in stems(question)}
    words = [{s: word.lower() for word in _WORD.findall(masked(one.title)) for s in stems(word)} for one in entries]
    shared = Counter(stem for own in words for stem in own)
    groups: dict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(words):
        candidates = [stem for stem in own if shared[stem] > 1]
        groups[max(candidates, key=lambda stem: (stem not in known, shared[stem], stem), default="")].append(number)
    topics, others = [], []
    for stem, numbers in sorted(groups.items(), key=lambda group: -len(group[1])):
        if stem and len(numbers) > 1:
            common = Counter(one for number in numbers for one in words[number]).most_common(3)
            spelled = {one: word for number in numbers for one, word in words[number].items()}
            title = ", ".join(spelled[one] for one, count in common if count > 1)
            topics.append(Topic(title, [entries[number] for number in numbers]))
        else:
            others += numbers
    return topics + ([Topic("Other questions", [entries[number] for number in sorted(others)])] if others else [])
