"""The tools that a domain declares in YAML, over its `state`."""

from collections import ChainMap
from typing import Any

from benchmarks.veritas.effects import apply
from benchmarks.veritas.expressions import Evaluator, parsed, template
from benchmarks.veritas.scripts import script_text
from benchmarks.veritas.state import copied
from benchmarks.veritas.task import Task
from benchmarks.veritas.tools import Provider, ToolError

EFFECT_NAMES = ("now", "today", "insert")


class Declared(Provider):
    def __init__(self, task: Task) -> None:
        self.tools, self._world = task.tools, task.world
        self.state = task.world.state
        self.issued: list[str] = []
        """The ids that `insert` made."""

    def view(self) -> dict[str, Any]:
        return self.state

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        tool, now = self._world.tools[name], self._world.now
        state = copied(self.state) if tool.effects else self.state
        issued = list(self.issued)

        def insert(records: dict[str, Any], prefix: str, /, **fields: Any) -> dict[str, Any]:
            serial = 9001 + sum(each.startswith(prefix) for each in issued)
            while f"{prefix}{serial}" in records:
                serial += 1
            issued.append(f"{prefix}{serial}")
            records[issued[-1]] = fields
            return {"id": issued[-1]} | fields

        names = ChainMap(copied(arguments) | {"now": now, "today": now[:10]}, state)
        scope = Evaluator(names, {"insert": insert}, writes=bool(tool.effects))
        try:
            for condition, message in tool.guards.items():
                if not scope.value(condition):
                    raise ToolError(scope.value(template(message)))
            apply(parsed(script_text(tool.effects), "exec").body, scope)
            result = copied(scope.value(tool.returns))
            if tool.effects:
                self.state, self.issued = copied(state), issued
        except ToolError:
            raise
        except KeyError as error:
            raise ToolError(f"Not found: {error.args[0]}.") from None
        except Exception as error:  # an argument that the tool's author did not foresee
            raise ToolError(f"The tool could not handle this call: {error}.") from None
        return result
