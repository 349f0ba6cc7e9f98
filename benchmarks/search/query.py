"""What was typed, as terms that must all be found."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from benchmarks.search.keys import KEY_LENGTH
from benchmarks.search.text import CHARACTER, JOINERS, LETTER, fold
from harnesslab.errors import Refusal

MAX_LENGTH = 300
_TERM = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')
_PIECE = re.compile(rf"{LETTER}+(?:[{JOINERS}]+{LETTER}+)*|{CHARACTER}+")
_is_letter = re.compile(LETTER).match


class Probe(NamedTuple):
    """Asks the index for the keys that start with `start`; if `whole`, only where a word ends there."""

    start: bytes
    whole: bool


class Term:
    """Pieces in a row, with only spaces and punctuation between them."""

    def __init__(self, pieces: list[str], quoted: bool) -> None:
        self.pieces, self.quoted = pieces, quoted
        pattern = re.escape(pieces[0])
        for before, piece in pairwise(pieces):
            pattern += (r"[\W_]++" if _is_letter(before) and _is_letter(piece) else r"[\W_]*+") + re.escape(piece)
        self._search = re.compile(pattern).search
        self._longest = max(pieces, key=len).encode()
        self._escaped = b"" if self._longest.isascii() else b"u%04x" % ord(max("".join(pieces)))

    def __str__(self) -> str:
        """As it could have been typed."""
        return '"' + " ".join(self.pieces) + '"' if self.quoted else "/".join(self.pieces)

    def hinted_in(self, lowered: bytes) -> bool:
        """A quick guess from undecoded text, which may be wrong either way."""
        return self._longest in lowered or bool(self._escaped and self._escaped in lowered)

    def spans(self, folded: str, inside_words: bool = False) -> Iterator[tuple[int, int]]:
        starts_word = not inside_words and _is_letter(self.pieces[0])
        ends_word = self.quoted and _is_letter(self.pieces[-1])
        at = 0
        while match := self._search(folded, at):
            start, end = match.span()
            if (starts_word and start and _is_letter(folded, start - 1)) or (ends_word and _is_letter(folded, end)):
                at = start + 1
            else:
                yield start, end
                at = end

    def probes(self) -> Iterator[Probe]:
        for number, piece in enumerate(self.pieces, 1):
            if _is_letter(piece):
                whole = len(piece) < KEY_LENGTH and (self.quoted or number < len(self.pieces))
                yield Probe(piece[:KEY_LENGTH].rstrip(JOINERS).encode(), whole)
            else:
                yield from (Probe(piece[at : at + 2].encode(), False) for at in range(max(len(piece) - 1, 1)))

    @property
    def settled_by_index(self) -> bool:
        """Whether the index names exactly the trajectories that hold it."""
        return len(self.pieces) == 1 and len(self.pieces[0]) < (KEY_LENGTH if _is_letter(self.pieces[0]) else 3)


def parse(typed: str) -> list[Term]:
    if len(typed) > MAX_LENGTH:
        raise Refusal(f"A search is at most {MAX_LENGTH} characters long.")
    terms = []
    for phrase, word in dict.fromkeys(_TERM.findall(fold(typed))):
        if pieces := _PIECE.findall(phrase or word):
            terms.append(Term(pieces, quoted=bool(phrase)))
    if not terms:
        raise Refusal("A search needs at least one letter or digit.")
    return terms
