"""Runs a declared tool's effects: assignments, `del`, `if`, `for` and `assert`, around safe expressions."""

import ast
from typing import Any

from benchmarks.veritas.expressions import OPERATORS, Evaluator
from benchmarks.veritas.tools import ToolError


def apply(statements: list[ast.stmt], scope: Evaluator) -> None:
    for statement in statements:
        match statement:
            case ast.Assign(targets, value):
                result = scope.value(value)
                for target in targets:
                    _assign(target, result, scope)
            case ast.AugAssign(target, operator, value):
                _assign(target, OPERATORS[type(operator)](scope.value(target), scope.value(value)), scope)
            case ast.Delete(targets):
                for target in targets:
                    container, key = _slot(target, scope)
                    del container[key]
            case ast.If(test, body, otherwise):
                apply(body if scope.value(test) else otherwise, scope)
            case ast.For(target, items, body):
                for item in list(scope.value(items)):
                    _assign(target, item, scope)
                    apply(body, scope)
            case ast.Assert(test, message):
                if not scope.value(test):
                    raise ToolError(str(scope.value(message)) if message else "The request was refused.")
            case ast.Expr(value):
                scope.value(value)


def _assign(target: ast.expr, value: Any, scope: Evaluator) -> None:
    if isinstance(target, ast.Tuple):
        for part, item in zip(target.elts, value, strict=True):
            _assign(part, item, scope)
    else:
        container, key = _slot(target, scope)
        container[key] = value


def _slot(target: ast.expr, scope: Evaluator) -> tuple[Any, Any]:
    match target:
        case ast.Name(name):
            return next((names for names in scope.names.maps if name in names), scope.names), name
        case ast.Attribute(owner, field):
            return scope.value(owner), field
        case ast.Subscript(owner, index):
            container, key = scope.value(owner), scope.value(index)
            return container, str(key) if isinstance(container, dict) else key
    raise TypeError(f"{ast.unparse(target)} cannot be assigned to")
