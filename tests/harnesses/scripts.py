"""Scripted models for the real τ²-bench and Inspect. What they score says nothing about any model."""

import re

from tests.llm_server import Reply

OUTAGE = Reply("scripted outage", status=400)


def tau_user(request):
    has_spoken = any(message["role"] == "assistant" for message in request.messages)
    return "###STOP###" if has_spoken else "Please help me."


def tau_agent(request):
    """Does what mock's create_task_1 asks, and changes nothing in retail."""
    if request.messages[-1]["role"] == "tool":
        return "That is done."
    if "create_task" in [tool["function"]["name"] for tool in request.body["tools"]]:
        return Reply(tool_calls=[("create_task", {"user_id": "user_1", "title": "Important Meeting"})])
    return Reply(tool_calls=[("list_all_product_types", {})])


def tau_judge(met):
    return lambda request: {
        "results": [{"expectedOutcome": "It is said.", "reasoning": "Read.", "metExpectation": met}]
    }


def stock_agent(request):
    """Looks the item up and repeats the count, but is wrong about nuts."""
    item = re.search(r"How many (\w+)", request.text)[1]
    if request.messages[-1]["role"] != "tool":
        return Reply(tool_calls=[("count_stock", {"item": item})])
    return "There are plenty." if item == "nuts" else f"There are {request.messages[-1]['content']}."


def stock_judge(request):
    return "GRADE: I" if "plenty" in request.text else "GRADE: C"
