"""Solutions as they are written: one call a line, such as `order = place(item='A1')`."""

import ast
from collections.abc import Container
from typing import NamedTuple

from benchmarks.veritas.expressions import parsed
from benchmarks.veritas.shapes import Lines, listed

SOLUTIONS = ("reference", "alternative", "wrong")


class WrittenCall(NamedTuple):
    tool: str
    call: ast.Call
    kept_as: str | None


def script_text(lines: Lines) -> str:
    return "\n".join(listed(lines))


def written_calls(lines: Lines, tools: Container[str] | None = None) -> list[WrittenCall]:
    found = []
    for statement in parsed(script_text(lines), "exec").body:
        match statement:
            case ast.Pass():
                continue
            case ast.Expr(ast.Call(ast.Name(tool)) as call):
                found.append(WrittenCall(tool, call, None))
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(tool)) as call):
                found.append(WrittenCall(tool, call, name))
            case _:
                raise SyntaxError("each line of a solution is one call", ("", statement.lineno, 0, ""))
        if tools is not None and tool not in tools:
            raise SyntaxError(f"there is no tool `{tool}`", ("", statement.lineno, 0, ""))
    return found
