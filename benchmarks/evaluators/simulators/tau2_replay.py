"""Replays tool calls in τ²-bench's own environments. It runs in the harness's Python and imports nothing of ours.

A request, one line of JSON, holds `domain`, `case`, `solo`, `initial_state`, and the lists `calls` and `expected` of
`{name, arguments, by}`. The reply holds, for each of the two lists, every call's result and the records it changed, and
the records in which the two end states differ. Requests come from imported files, so they can name only declared tools.
"""

import gc
import importlib
import json
import os
import sys
from functools import cache
from typing import Any

Json = dict[str, Any]

# Other domains have tools that open a shell or call a model.
DOMAINS = {
    "airline": ("airline", "get_environment"),
    "retail": ("retail", "get_environment"),
    "telecom": ("telecom", "get_environment_manual_policy"),
    "telecom-workflow": ("telecom", "get_environment_workflow_policy"),
    "mock": ("mock", "get_environment"),
}
MAX_CALLS = 1000


class NotReplayableError(Exception):
    pass


@cache
def installed_set_ups(folder: str) -> dict[str, Json]:
    data = importlib.import_module("tau2.utils.utils").DATA_DIR / "tau2" / "domains" / folder
    files = [data / name for name in ("tasks_small.json", "tasks_full.json", "tasks.json")]
    tasks = [task for file in files if file.exists() for task in json.loads(file.read_bytes())]
    return {str(task["id"]): task.get("initial_state") or {} for task in tasks}


def new_environment(domain: str, case: str, solo: bool, initial_state: Json) -> Any:
    if domain not in DOMAINS:
        raise NotReplayableError(f"Only these domains are replayed: {', '.join(DOMAINS)}.")
    folder, constructor = DOMAINS[domain]
    environment = getattr(importlib.import_module(f"tau2.domains.{folder}.environment"), constructor)(solo_mode=solo)
    if any(initial_state.values()):
        # A set-up may name any method, so the install's own copy runs and never the file's.
        own = installed_set_ups(folder).get(case)
        shape = importlib.import_module("tau2.data_model.tasks").InitialState
        state = shape.model_validate(own or {})
        if state != shape.model_validate(initial_state) or state.message_history:
            raise NotReplayableError("The install has no task with this id and the same starting state.")
        environment.set_state(state.initialization_data, state.initialization_actions, [])
    return environment


def state_of(environment: Any) -> Json:
    state: Json = environment.tools.db.model_dump(mode="json")
    if environment.user_tools is not None and environment.user_tools.db is not None:
        state["user"] = environment.user_tools.db.model_dump(mode="json")
    return state


def differing(left: Json, right: Json, depth: int = 2) -> tuple[Json, Json]:
    """Both states without the records that they share: a whole database is megabytes."""
    ours: Json = {}
    theirs: Json = {}
    for key in left | right:
        one, other = left.get(key), right.get(key)
        if one == other:
            continue
        if depth > 1 and isinstance(one, dict) and isinstance(other, dict):
            one, other = differing(one, other, depth - 1)
        if key in left:
            ours[key] = one
        if key in right:
            theirs[key] = other
    return ours, theirs


def kind_of(environment: Any, name: str, by: str) -> str:
    """ "read", "write", or another word for what is never run: `calculate` passes its argument to `eval`."""
    user, agent = environment.user_tools, environment.tools
    for toolkit in [user] if by == "user" else [user, agent] if environment.solo_mode else [agent]:
        if toolkit is not None and toolkit.has_tool(name) and name != "calculate":
            return str(toolkit.tool_type(name).value)
    return "undeclared"


def play(setting: str, calls: list[Json]) -> tuple[list[Json], Json]:
    if len(calls) > MAX_CALLS:
        raise NotReplayableError(f"More than {MAX_CALLS} calls are not replayed.")
    tool_call = importlib.import_module("tau2.data_model.message").ToolCall
    environment = new_environment(*json.loads(setting))
    state = starting_state(setting)
    outcomes: list[Json] = []
    for call in calls:
        by = "user" if call.get("by") == "user" and not environment.solo_mode else "assistant"
        kind = kind_of(environment, call["name"], by)
        outcome: Json = {}
        if kind in ("read", "write") and isinstance(call["arguments"], dict):
            asked = tool_call(id="", name=call["name"], arguments=call["arguments"], requestor=by)
            response = environment.get_response(asked)
            outcome = {"result": response.content, "failed": response.error}
            if kind == "write":
                before, state = state, state_of(environment)
                outcome["before"], outcome["after"] = differing(before, state)
        outcomes.append(outcome)
    return outcomes, state


_last_start: dict[str, Json] = {}


def starting_state(setting: str) -> Json:
    if setting not in _last_start:
        _last_start.clear()
        _last_start[setting] = state_of(new_environment(*json.loads(setting)))
    return _last_start[setting]


def answer(request: Json) -> Json:
    start = request.get("initial_state") or {}
    case = request.get("case") if any(start.values()) else ""
    setting = json.dumps([request["domain"], case, bool(request.get("solo")), start])
    calls, actual = play(setting, request["calls"])
    expected_calls, expected = play(setting, request["expected"])
    return {"calls": calls, "expected": expected_calls, "end": differing(expected, actual)}


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or importing the harness downloads a price list
    importlib.import_module("tau2")
    importlib.import_module("loguru").logger.remove()
    gc.freeze()
    gc.set_threshold(200_000)  # loading a database otherwise spends most of its time collecting
    for line in sys.stdin.buffer:
        try:
            reply = answer(json.loads(line))
        except NotReplayableError as refusal:
            reply = {"error": str(refusal)}
        except FileNotFoundError:
            reply = {"error": "The install lacks this domain's data."}
        except Exception as error:
            reply = {"error": f"The τ²-bench install could not replay this ({type(error).__name__})."}
        replies.write(json.dumps(reply) + "\n")
        replies.flush()


if __name__ == "__main__":
    main()
