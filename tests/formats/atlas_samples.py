"""Small MCP-Atlas files."""

import csv
import io
import json

CLAIMS = ["It is in Oslo.", "It's cold; very."]


def table(*rows, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **dialect)
    writer.writerow(rows[0])
    writer.writerows(
        [json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row.values()] for row in rows
    )
    return text.getvalue().encode()


def history(result="Oslo", answer="Oslo."):
    call = {"id": "c", "type": "function", "function": {"name": "maps_find", "arguments": '{"q": "it"}'}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": [{"type": "text", "text": result}]},
        {"role": "assistant", "content": answer},
    ]


def task(case="t1", **changes):
    known = {"ENABLED_TOOLS": ["maps_find", "maps_route"], "TRAJECTORY": history("The reference's result")}
    return {"TASK": case, "PROMPT": "Where is it?", "GTFA_CLAIMS": repr(CLAIMS)} | known | changes


def output(case="t1", **changes):
    return {"task_id": case, "raw_conversation_history": history(), "response": "Oslo."} | changes


def score(*points, reason="Stated."):
    judged = [{"claim": "echo", "score": one, "reason": reason} for one in points]
    return {"coverage_score": sum(points) / len(points), "coverage_details_json": {"per_claim": judged}}


def scored(case="t1", **changes):
    asked = {"TASK": case, "PROMPT": "Where is it?", "GTFA_CLAIMS": repr(CLAIMS)}
    return asked | {"raw_conversation_history": history(), "response": "Oslo."} | score(1, 0.5) | changes
