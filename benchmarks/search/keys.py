"""A transcript's keys: what follows each place at which a match may start."""

import re

from benchmarks.search.text import CHARACTER, JOINERS, LETTER, PARTS, Transcript, fold, readings

KEY_LENGTH = 24
_SLICE = 1 << 20
_KEY = rf"(?=({LETTER}(?:{LETTER}|[{JOINERS}]){{0,{KEY_LENGTH - 1}}}))"
_FROM_WORD_STARTS = re.compile(rf"{_KEY}{LETTER}+")
_FROM_ANYWHERE = re.compile(_KEY)
_ASCII_FROM_WORD_STARTS = re.compile(rf"(?=([a-z0-9][a-z0-9{JOINERS}]{{0,{KEY_LENGTH - 1}}}))[a-z0-9]+".encode())
_PAIRS = re.compile(rf"(?=({CHARACTER}{{1,2}}))")
_SPACED = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in JOINERS else 32 for byte in range(256)
).lower()


def keys_of(transcript: Transcript) -> set[bytes]:
    """`get_order` gives get_order and order; unspaced text gives each character with the next."""
    parts = (text for step in transcript.steps for name in PARTS if (text := getattr(step, name)))
    # Splitting bytes is several times faster than a pattern, which then sees only the few distinct odd tokens.
    tokens = _tokens(" ".join(reading for text in parts for reading in readings(text)))
    plain = set(filter(bytes.isalnum, tokens))
    odd = tokens - plain
    joined = set(filter(bytes.isascii, odd))
    foreign, case = fold(b" ".join(odd - joined).decode()), fold(transcript.case)
    rest = _FROM_WORD_STARTS.findall(foreign) + _FROM_ANYWHERE.findall(case) + _PAIRS.findall(f"{foreign} {case}")
    starts = _ASCII_FROM_WORD_STARTS.findall(b" ".join(joined)) + " ".join(rest).encode().split()
    ends = JOINERS.encode()
    return {token[:KEY_LENGTH] for token in plain} | {start.rstrip(ends) for start in starts}


def _tokens(text: str) -> set[bytes]:
    spaced = text.encode().translate(_SPACED) + b" "
    tokens: set[bytes] = set()
    start = 0
    while start < len(spaced):
        end = spaced.index(b" ", min(start + _SLICE, len(spaced) - 1)) + 1
        tokens.update(spaced[start:end].split())
        start = end
    return tokens
