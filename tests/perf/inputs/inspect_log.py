"""A made-up Inspect log, zstd as Inspect writes it today, of about `megabytes` once unpacked."""

import json
import random
from pathlib import Path

from tests.formats.inspect_samples import log, sample, zstd_packed

_WORDS = [f"{stem}{number}" for stem in ("file", "order", "line", "host") for number in range(500)]
_TOOLS = [
    {"name": f"tool_{n}", "description": "Runs a command. " * 8, "parameters": {"type": "object"}} for n in range(4)
]


def _sample(number, chance):
    messages, events = [{"role": "user", "content": f"Task {number}"}], []
    for turn in range(6):
        call = {"id": f"c{turn}", "function": "tool_0", "arguments": {"cmd": " ".join(chance.choices(_WORDS, k=8))}}
        result = " ".join(chance.choices(_WORDS, k=150))
        reply = {"role": "assistant", "content": [{"type": "text", "text": "Looking."}], "tool_calls": [call]}
        events.append({"event": "model", "input": messages[-2:], "tools": _TOOLS, "output": {"message": reply}})
        events.append({"event": "tool", "result": result} | call)
        messages += [reply, {"role": "tool", "tool_call_id": call["id"], "content": result}]
    return sample(number, messages=messages, events=events, scores={"match": {"value": chance.choice("CI")}})


def write(folder: Path, megabytes: float) -> Path:
    chance = random.Random(0)
    count = int(megabytes * 1e6 / len(json.dumps(_sample(0, chance)))) + 1
    path = folder / "inspect.eval"
    path.write_bytes(zstd_packed(log(*(_sample(number, chance) for number in range(count)))))
    return path
