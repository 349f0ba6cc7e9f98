"""A YAML file as plain data that remembers its lines. Dates, times, `no` and `007` stay text, and so do all keys."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from benchmarks.veritas.shapes import ToolShape
from harnesslab.errors import Refusal

MOST_BYTES, MOST_VALUES, DEEPEST = 1_000_000, 200_000, 40
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d+)?")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
T = TypeVar("T")
Place = tuple[str | int, ...]


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Place, int] = {(): 1}
        self._blocks: set[Place] = set()
        try:
            if path.stat().st_size > MOST_BYTES:
                raise self.mistake((), f"the file is larger than {MOST_BYTES:,} bytes")
            content = path.read_bytes()
            self._limit_nesting(content)
            root = yaml.compose(content, _LOADER)
        except OSError as error:
            raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise Refusal(f"{path}:{line}: {error.problem}; text with ': ' or brackets needs quotes or `|`.") from None
        except yaml.YAMLError:
            raise self.mistake((), "the file is not UTF-8 text") from None
        self.data = self._plain(root, ()) if root else {}

    def mistake(self, place: Place, problem: str, line_within: int = 1) -> Refusal:
        while place not in self._lines:
            place = place[:-1]
        line = self._lines[place] + (line_within if place in self._blocks else 0)
        return Refusal(f"{self.path}:{line}: {problem.rstrip('.')}.")

    def read(self, shape: type[T]) -> T:
        tools = self.data.get("tools") if isinstance(self.data, dict) else None
        for name, tool in tools.items() if isinstance(tools, dict) else ():
            self._convert(tool, ToolShape, ("tools", name))  # msgspec's own message leaves the name out
        return self._convert(self.data, shape, ())

    def _convert(self, data: Any, shape: type[T], place: Place) -> T:
        try:
            return msgspec.convert(data, shape)
        except msgspec.ValidationError as error:
            problem, _, path = str(error).partition(" - at ")
            place += tuple(name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", path))
            if unknown := re.search(r"unknown field `(.*)`", problem):
                raise self.mistake((*place, unknown[1]), f"there is no key `{unknown[1]}` here") from None
            hint = "; text with ': ' needs quotes" if "`str`, got `object`" in problem else ""
            raise self.mistake(place, f"{'.'.join(map(str, place)) or 'the file'}: {problem}{hint}") from None

    def _limit_nesting(self, content: bytes) -> None:
        depth = 0  # libyaml's composer recurses without a limit
        for event in yaml.parse(content, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST:
                raise self.mistake((), f"the file is nested more than {DEEPEST} deep")

    def _plain(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(place) > DEEPEST or len(self._lines) > MOST_VALUES:
            raise self.mistake(place, f"its aliases expand past {MOST_VALUES:,} values or {DEEPEST} levels")
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if node.style in ("|", ">"):
                self._blocks.add(place)
            if not node.style and (number := _NUMBER.fullmatch(node.value)):
                return float(node.value) if number[1] else int(node.value)
            word = node.value.lower()
            return _WORDS[word] if not node.style and word in _WORDS else node.value
        found = {}
        for key, value in node.value:
            if not isinstance(key.value, str):
                raise self.mistake(place, "a key that starts with a bracket needs quotes")
            self._lines[*place, key.value] = key.start_mark.line + 1
            if key.value in found:
                self._blocks.discard((*place, key.value))
                raise self.mistake((*place, key.value), f"`{key.value}` is given twice")
            found[key.value] = self._plain(value, (*place, key.value))
        inherited = found.pop("<<", None)
        return inherited | found if isinstance(inherited, dict) else found
