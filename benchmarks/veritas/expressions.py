"""The expression language: simpleeval over plain data, with a fixed set of functions and methods."""

import ast
import math
from collections.abc import Callable, Iterable, MutableMapping
from datetime import timedelta
from functools import lru_cache
from typing import Any

import simpleeval

from benchmarks.veritas.matching import has, moment, number, same

_READING = {
    *("get", "keys", "values", "items", "count", "index", "lower", "upper", "title", "strip", "lstrip", "rstrip"),
    *("split", "rsplit", "splitlines", "startswith", "endswith", "join", "replace", "isdigit", "find", "copy"),
}
_WRITING = {"append", "extend", "insert", "remove", "pop", "update", "setdefault", "sort", "clear"}
_CONSTANTS = {"true": True, "false": False, "null": None}


def rows(collection: Any, /, **wanted: Any) -> list[Any]:
    """A mapping's records, each with its key as `id`, that have the wanted fields. A null is no filter."""
    if isinstance(collection, dict):
        collection = [{"id": key} | row for key, row in collection.items()]
    wanted = {field: value for field, value in wanted.items() if value is not None}
    return [row for row in collection if same(row, wanted)]


def search(collection: Any, query: str | None) -> list[Any]:
    words = (query or "").casefold().split()
    return [row for row in rows(collection) if all(word in str(list(row.values())).casefold() for word in words)]


def shift(when: str, **span: float) -> str:
    moved = (moment(when) + timedelta(**span)).isoformat(timespec="minutes")
    return moved[11:] if when[2] == ":" else moved[:10] if len(when) == 10 else moved


def _minutes(start: str, end: str) -> float:
    return _tidy((moment(end) - moment(start)).total_seconds() / 60)


def _tidy(value: Any) -> Any:
    """Keeps 0.1 + 0.2 equal to 0.3."""
    return round(value, 9) if isinstance(value, float) else value


def _range(*bounds: int) -> list[int]:
    if len(range(*bounds)) > simpleeval.MAX_COMPREHENSION_LENGTH:
        raise ValueError("the range is too long")
    return list(range(*bounds))


def _tidied(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: _tidy(function(*operands))


_PLAIN: tuple[Any, ...] = (len, min, max, any, all, abs, round, sorted, int, float, str, bool, list, dict, set, tuple)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (*_PLAIN, math.ceil, math.floor, same, has, number, rows, search, shift)},
    "sum": _tidied(sum),
    "range": _range,
    "zip": lambda *lists: list(zip(*lists, strict=False)),
    "enumerate": lambda items, start=0: list(enumerate(items, start)),
    "first": lambda items: next(iter(items), None),
    "sort_by": lambda items, field: sorted(rows(items), key=lambda row: row[field]),
    "omit": lambda row, *fields: {key: value for key, value in row.items() if key not in fields},
    "near": lambda a, b, within=0.005: abs(a - b) <= within,
    "minutes": _minutes,
    "days": lambda start, end: (moment(end).date() - moment(start).date()).days,
    "weekday": lambda when: moment(when).strftime("%A"),
}
OPERATORS = simpleeval.DEFAULT_OPERATORS | {
    kind: _tidied(simpleeval.DEFAULT_OPERATORS[kind]) for kind in (ast.Add, ast.Sub, ast.Mult, ast.Div)
}


class Evaluator(simpleeval.EvalWithCompoundTypes):
    def __init__(
        self, names: MutableMapping[str, Any], functions: dict[str, Any] | None = None, writes: bool = False
    ) -> None:
        super().__init__(OPERATORS, FUNCTIONS | (functions or {}), names)
        self._methods = _READING | _WRITING if writes else _READING

    def value(self, expression: str | ast.AST) -> Any:
        return self.eval("", parsed(expression, "eval").body if isinstance(expression, str) else expression)

    def _check_disallowed_items(self, item: Any) -> None:
        """The library walks every result in search of modules. Only plain data can be reached from here."""

    def _eval_name(self, node: ast.Name) -> Any:
        return _CONSTANTS[node.id] if node.id in _CONSTANTS else super()._eval_name(node)

    def _eval_attribute(self, node: ast.Attribute) -> Any:
        record = self._eval(node.value)
        if not isinstance(record, dict):
            raise TypeError(f"{ast.unparse(node.value)} is not a record")
        return record[node.attr]

    def _eval_subscript(self, node: ast.Subscript) -> Any:
        container, key = self._eval(node.value), self._eval(node.slice)
        return container[str(key) if isinstance(container, dict) else key]

    def _eval_call(self, node: ast.Call) -> Any:
        if not isinstance(node.func, ast.Attribute):
            return super()._eval_call(node)
        owner = self._eval(node.func.value)
        if node.func.attr not in self._methods or type(owner) not in (str, list, dict):
            raise TypeError(f"{ast.unparse(node.func)} cannot be called")
        result = getattr(owner, node.func.attr)(*map(self._eval, node.args), **dict(map(self._eval, node.keywords)))
        return list(result) if node.func.attr in ("keys", "values", "items") else result


@lru_cache(maxsize=8192)
def parsed(text: str, mode: str) -> Any:
    return ast.parse(f"({text.strip()}\n)" if mode == "eval" else text, mode=mode)


def vet(text: str, mode: str, known: Iterable[str] | None, writes: bool = False) -> None:
    """Raises a SyntaxError for what could never be evaluated. With `known` as None, any name is accepted."""
    nodes = list(ast.walk(parsed(text, mode)))
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names = {*(known or ()), *bound, *FUNCTIONS, *_CONSTANTS}
    statements = (ast.Assign, ast.AugAssign, ast.Delete, ast.If, ast.For, ast.Assert, ast.Expr, ast.Pass)
    for node in nodes:
        if isinstance(node, ast.Name) and known is not None and node.id not in names:
            problem = f"`{node.id}` is not defined"
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr in _READING or (writes and node.func.attr in _WRITING):
                continue
            problem = f"the method `{node.func.attr}` is not available"
        elif isinstance(node, ast.Lambda | ast.SetComp | ast.NamedExpr) or (
            isinstance(node, ast.stmt) and not isinstance(node, statements)
        ):
            problem = f"`{ast.unparse(node).splitlines()[0]}` is not part of the language"
        else:
            continue
        raise SyntaxError(problem, ("", node.lineno, 0, ""))


def template(text: str) -> str:
    """The expression for a message with `{expressions}` in it."""
    return f'f"""{text} """[:-1]'
