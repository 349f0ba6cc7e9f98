"""A transcript's keys: what follows each place at which a match may start."""

import re

from benchmarks.search.text import CHARACTER, JOINERS, LETTER, Transcript, decode_step, fold, texts_of

KEY_LENGTH = 24
_SLICE = 1 << 20
_JOINERS = JOINERS.encode()
_KEY = rf"(?=({LETTER}(?:{LETTER}|[{JOINERS}]){{0,{KEY_LENGTH - 1}}}+))"
_FROM_WORD_STARTS = re.compile(rf"{_KEY}{LETTER}+")
_FROM_ANYWHERE = re.compile(_KEY)
_ASCII_FROM_WORD_STARTS = re.compile(rf"(?=([a-z0-9][a-z0-9{JOINERS}]{{0,{KEY_LENGTH - 1}}}))[a-z0-9]+".encode())
_PAIRS = re.compile(rf"(?=({CHARACTER}{{1,2}}))")
_SPACED = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in JOINERS else 32 for byte in range(256)
).lower()


def keys_of(transcript: Transcript) -> list[bytes]:
    """`get_order` gives get_order and order; unspaced text gives each character with the next. Some may repeat."""
    texts = [text.encode() for step in transcript.steps for _, text in texts_of(decode_step(step))]
    # Splitting bytes is several times faster than a pattern, which then sees only the few distinct odd tokens.
    plain, joined, others = [], [], []
    for token in _tokens(b" ".join(texts)):
        if token.isalnum():
            plain.append(token[:KEY_LENGTH])
        elif token.isascii():
            joined.append(token)
        else:
            others.append(token)
    foreign, case = fold(b" ".join(others).decode()), fold(transcript.case)
    rest = _FROM_WORD_STARTS.findall(foreign) + _FROM_ANYWHERE.findall(case) + _PAIRS.findall(f"{foreign} {case}")
    starts = _ASCII_FROM_WORD_STARTS.findall(b" ".join(joined)) + " ".join(rest).encode().split()
    return plain + [start.rstrip(_JOINERS) for start in starts]


def _tokens(text: bytes) -> set[bytes]:
    spaced = text.translate(_SPACED) + b" "
    tokens: set[bytes] = set()
    start = 0
    while start < len(spaced):
        end = spaced.index(b" ", min(start + _SLICE, len(spaced) - 1)) + 1
        tokens.update(spaced[start:end].split())
        start = end
    return tokens
