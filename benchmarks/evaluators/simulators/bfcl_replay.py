"""Replays calls on BFCL's simulators. It runs under the harness's Python: one JSON request a line, one reply a line.

Request: {"classes": [...], "initial_config": {...}, "long_context": bool, "calls": [[name, arguments], ...]}.
Reply: {"start": state, "calls": [{"result", "raised", "arguments", "state"}, ...]}, or {"error": sentence}.
A call's state holds only the services that it changed. Nothing is evaluated: arguments reach methods as data.
"""

import contextlib
import copy
import importlib
import inspect
import json
import os
import resource
import signal
import sys
from typing import Any

PACKAGE = "bfcl_eval.eval_checker.multi_turn_eval.func_source_code"
# These keep everything in memory. Web search and the memory services, which do not, are left out.
MODULES = {
    "GorillaFileSystem": "gorilla_file_system",
    "MathAPI": "math_api",
    "MessageAPI": "message_api",
    "TicketAPI": "ticket_api",
    "TradingBot": "trading_bot",
    "TravelAPI": "travel_booking",
    "TwitterAPI": "posting_api",
    "VehicleControlAPI": "vehicle_control",
}
CPU_SECONDS = 5
MEMORY_BYTES = 1 << 30


def state_of(service: Any) -> str:
    fields = {name: value for name, value in vars(service).items() if not name.startswith("_")}
    return json.dumps(fields, default=lambda value: sorted(value, key=str) if isinstance(value, set) else str(value))


def as_result(value: Any) -> str:
    if isinstance(value, dict):
        with contextlib.suppress(TypeError, ValueError):
            return json.dumps(value)
    return str(value)


def call(methods: dict[str, Any], name: str, arguments: Any) -> dict[str, Any]:
    try:
        if name not in methods:
            raise NameError(f"name {name!r} is not defined")
        named = dict(arguments)
        unnamed = [named.pop(key) for key in arguments if key.startswith("#")]
        bound = inspect.signature(methods[name]).bind(*unnamed, **named)
        given = copy.deepcopy(dict(bound.arguments))
        return {"result": as_result(methods[name](*unnamed, **named)), "raised": False, "arguments": given}
    except Exception as error:  # the harness hands any exception to the model as the call's result
        return {"result": f"Error during execution: {error}", "raised": True, "arguments": {}}


def replay(request: dict[str, Any], classes: dict[str, Any]) -> dict[str, Any]:
    if not set(request["classes"]) <= classes.keys():
        return {"error": "This case uses a service that is not replayed."}
    services = {name: classes[name]() for name in request["classes"]}
    methods: dict[str, Any] = {}
    for name, service in services.items():
        if hasattr(service, "_load_scenario"):
            service._load_scenario(request["initial_config"].get(name, {}), long_context=request["long_context"])
        methods |= {key: method for key, method in inspect.getmembers(service, inspect.ismethod) if key[0] != "_"}
    states = {name: state_of(service) for name, service in services.items()}
    reply: dict[str, Any] = {"start": {name: json.loads(state) for name, state in states.items()}, "calls": []}
    for tool, arguments in request["calls"]:
        made = call(methods, tool, arguments)
        before, states = states, {name: state_of(service) for name, service in services.items()}
        made["state"] = {name: json.loads(state) for name, state in states.items() if state != before[name]}
        reply["calls"].append(made)
    return reply


def isolated(line: str, classes: dict[str, Any]) -> str:
    """In a child process: the simulators leak state through globals and default arguments, and `power` can hang."""
    source, sink = os.pipe()
    if not (child := os.fork()):
        try:
            sys.stdout = sys.stderr
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            with contextlib.suppress(ValueError, OSError):  # macOS refuses this limit
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            try:
                reply = json.dumps(replay(json.loads(line), classes), allow_nan=False)
            except Exception as error:
                reply = json.dumps({"error": f"The simulators could not run this case ({type(error).__name__})."})
            with os.fdopen(sink, "w", encoding="ascii") as pipe:
                pipe.write(reply)
        finally:
            os._exit(0)
    os.close(sink)
    with os.fdopen(source, encoding="ascii") as pipe:
        reply = pipe.read()
    finished = os.waitpid(child, 0)[1] == 0
    return reply if finished and reply else json.dumps({"error": "The replay ran out of time or memory."})


def main() -> None:
    classes = {name: getattr(importlib.import_module(f"{PACKAGE}.{module}"), name) for name, module in MODULES.items()}
    for line in sys.stdin:
        print(isolated(line, classes), flush=True)


if __name__ == "__main__":
    main()
