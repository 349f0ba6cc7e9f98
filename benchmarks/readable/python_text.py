"""What Python's `repr` and Pydantic's `str` write, whole or cut off.

`ast` would respell numbers, drop repeated keys and refuse a cut-off text, so this reads the tokens itself.
"""

import re
from typing import Any

from benchmarks.readable.values import CUT, MAX_DEPTH, Unreadable, Verbatim, indented, keeping_repeats

_ESCAPE = r"""\\(?:[\\'"nrt]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})"""
_STRING_BODY = {quote: re.compile(rf"[^{quote}\\]*+(?:{_ESCAPE}[^{quote}\\]*+)*+") for quote in "'\""}
_REST_OF_CUT_STRING = re.compile(r"(?:\\(?:[xuU][0-9a-fA-F]{0,7})?)?\Z")
_TOKEN = re.compile(
    r"""\s*+(?:(?P<quote>b?['"])|(?P<field>[A-Za-z_]\w*+)=|(?P<call>[A-Za-z_][\w.]*+)\("""
    r"|(?P<word>[\w.+-]++|<[^<>]*+>)|(?P<mark>[\[\]{}(),:])|(?P<end><[^<>]*+\Z|\Z))"
)
_CONSTANTS = {"None": None, "True": True, "False": False}
_BARE_VALUE = re.compile(r"[-+]?(?:\d++\.?\d*+(?:[eE][-+]?\d++)?j?|inf|nan)|<.*>|\.\.\.", re.DOTALL)
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_LONGEST_SHOWN_BYTES = 64


def decode_python(text: str) -> tuple[Any, bool]:
    """The value, and whether the text stopped before its end. An object becomes a dict of its fields."""
    parser = _Parser(text)
    value = parser.fields() if parser.kind == "field" else parser.value(0)
    if parser.kind != "end":
        raise Unreadable
    return value, parser.cut_off


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.cut_off = False
        self.kind: str | None = None
        self.token = ""
        self.advance()

    def advance(self) -> str:
        """Move to the next token and return the one that was current."""
        passed = self.token
        match = _TOKEN.match(self.text, self.position)
        if match is None:
            raise Unreadable
        self.kind, self.token, self.position = match.lastgroup, match[match.lastgroup or 0], match.end()
        return passed

    def fields(self) -> dict[str, Any]:
        pairs = []
        while self.kind == "field":
            pairs.append((self.advance(), self.value(1)))
        if self.kind == "word" and self.position == len(self.text):
            self.cut_off = True
            self.advance()
        return keeping_repeats(pairs)

    def value(self, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise Unreadable
        if self.kind == "quote":
            return self.string()
        if self.kind == "word":
            return self.word()
        if self.kind == "call":
            return self.call(depth)
        if self.kind == "end":
            self.cut_off = True
            return Verbatim(CUT)
        if self.token not in _CLOSERS:
            raise Unreadable
        opener = self.advance()
        items, pairs = self.members(_CLOSERS[opener], depth)
        if pairs or (opener == "{" and not items):
            return keeping_repeats(pairs + self.cut_key(items))
        return items

    def cut_key(self, items: list[Any]) -> list[tuple[str, Any]]:
        """Among pairs, a lone value can only be the key at which the text was cut."""
        if items and not (self.cut_off and len(items) == 1):
            raise Unreadable
        return [(_as_key(item), Verbatim(CUT)) for item in items]

    def word(self) -> Any:
        at_end = self.position == len(self.text)
        word = self.advance()
        if word in _CONSTANTS:
            return _CONSTANTS[word]
        if _BARE_VALUE.fullmatch(word):
            return Verbatim(word)
        if not at_end:
            raise Unreadable
        self.cut_off = True
        return Verbatim(word + CUT)

    def call(self, depth: int) -> Any:
        start = self.position - len(self.token) - 1
        self.advance()
        items, pairs = self.members(")", depth)
        if pairs and (not items or self.cut_off):
            return keeping_repeats(pairs)
        end = self.position - len(self.token) - (self.kind in ("field", "call"))
        return Verbatim(self.text[start:end].rstrip())

    def members(self, closer: str, depth: int) -> tuple[list[Any], list[tuple[str, Any]]]:
        items: list[Any] = []
        pairs: list[tuple[str, Any]] = []
        while not self.at(closer):
            if self.kind == "end":
                self.cut_off = True
                return items, pairs
            if self.kind == "field" and closer == ")":
                pairs.append((self.advance(), self.value(depth + 1)))
            else:
                item = self.value(depth + 1)
                if self.at(":") and closer == "}":
                    self.advance()
                    pairs.append((_as_key(item), self.value(depth + 1)))
                else:
                    items.append(item)
            if self.at(","):
                self.advance()
            elif self.kind != "end" and not self.at(closer):
                raise Unreadable
        self.advance()
        return items, pairs

    def at(self, mark: str) -> bool:
        return self.token == mark

    def string(self) -> str:
        opening = self.token
        match = _STRING_BODY[opening[-1]].match(self.text, self.position)
        assert match is not None
        body = match[0]
        content = body.encode("latin-1", "backslashreplace").decode("unicode_escape") if "\\" in body else body
        if self.text.startswith(opening[-1], match.end()):
            self.position = match.end() + 1
        elif _REST_OF_CUT_STRING.match(self.text, match.end()):
            self.position, self.cut_off = len(self.text), True
            content += CUT
        else:
            raise Unreadable
        self.advance()
        if opening[0] != "b":
            return content
        short = len(content) <= _LONGEST_SHOWN_BYTES
        return Verbatim(opening + body + opening[-1] if short else f"<{len(content):,} bytes>")


def _as_key(value: Any) -> str:
    if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict | list) for v in value)):
        raise Unreadable
    return str(value) if isinstance(value, str) else " ".join(indented(value).split())
