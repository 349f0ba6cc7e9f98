"""Invented chat logs: very many short ones, and two of an extreme size."""

import json
import random

from tests.perf.inputs.chat import WORDS

STEPS, RESULT_BYTES = 2_000, 20_000_000


def many(path, count):
    chance = random.Random(0)

    def conversation(number):
        result = '{"error": "No such order."}' if chance.random() < 0.05 else '{"status": "shipped"}'
        return _conversation(f"case-{number}", " ".join(chance.choices(WORDS, k=6)), [result]) | {
            "category": f"topic-{number % 8}",
            "verdict": chance.choices(["pass", "fail", "error"], [60, 39, 1])[0],
        }

    return _write(path, map(conversation, range(count)))


def extremes(path):
    row = {"status": "shipped", "history": " ".join(WORDS * 5)}
    huge = json.dumps([row] * (RESULT_BYTES // len(json.dumps(row))))
    long = _conversation("long", "Check every order.", [json.dumps(row)] * STEPS)
    return _write(path, [long, _conversation("huge", "List the orders.", [huge])])


def _conversation(case, request, results):
    messages = [{"role": "user", "content": request}]
    for number, result in enumerate(results):
        call = {"id": f"c{number}", "function": {"name": "get_order", "arguments": json.dumps({"page": number})}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return {"id": case, "verdict": "pass", "messages": [*messages, {"role": "assistant", "content": "It is done."}]}


def _write(path, conversations):
    with path.open("w") as out:
        out.writelines(json.dumps(one) + "\n" for one in conversations)
    return path
