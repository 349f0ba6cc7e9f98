"""Invented chat logs, half in OpenAI's shape and half in Anthropic's."""

import json
import random
from pathlib import Path

WORDS = ["order", "refund", "flight", "the", "a", "customer", "cancel", "status", "please", "价格", "is", "shipped"]
SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}}


def write(folder, megabytes):
    path = Path(folder) / "chat.jsonl"
    chance = random.Random(0)
    with path.open("wb") as out:
        number = 0
        while out.tell() < megabytes * 10**6:
            out.write(json.dumps(_conversation(number, chance)).encode() + b"\n")
            number += 1
    return path


def _conversation(number, chance):
    def words(count):
        return " ".join(chance.choices(WORDS, k=count))

    messages = [{"role": "system", "content": words(150)}]
    for turn in range(chance.randint(1, 8)):
        call, arguments = f"call_{number}_{turn}", {"order_id": f"#W{chance.randrange(10**7)}"}
        result = json.dumps({"status": "shipped", "history": [words(12) for _ in range(8)]})
        messages.append({"role": "user", "content": words(25)})
        if number % 2:
            use = {"type": "tool_use", "id": call, "name": "get_order", "input": arguments}
            messages.append({"role": "assistant", "content": [{"type": "text", "text": words(10)}, use]})
            back = {"type": "tool_result", "tool_use_id": call, "content": result}
            messages.append({"role": "user", "content": [back]})
        else:
            made = {"id": call, "function": {"name": "get_order", "arguments": json.dumps(arguments)}}
            messages.append({"role": "assistant", "content": None, "tool_calls": [made]})
            messages.append({"role": "tool", "tool_call_id": call, "content": result})
        messages.append({"role": "assistant", "content": words(50)})
    return {
        "id": f"case-{number}",
        "messages": messages,
        "tools": [{"name": "get_order", "description": "Look an order up.", "parameters": SCHEMA}],
        "context": {"customer_tier": "gold", "today": "2025-03-01"},
        "verdict": chance.choice(["pass", "fail"]),
        "latency_ms": chance.randrange(9000),
    }
