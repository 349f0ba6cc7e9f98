"""A scripted model that plays the solutions written in Tool-Veritas tasks."""

import json

from benchmarks.veritas.checking.playing import play, solution
from benchmarks.veritas.mcp_provider import connect
from tests.llm_server import Reply

SHOP = {
    "domain.yaml": """
policy: Never sell below stock.
state: {stock: {pens: 5, ink: 2}}
tools:
  look: {about: The stock., returns: stock}
  sell: {about: Sell., params: {item: str, count: int}, effects: "stock[item] -= count"}
""",
    "two-sales.yaml": """
turns:
  - user: Sell some pens.
    reply: Two.
    sets: {stock.pens: 3}
    reference: ["ask_user('How many?')", "sell('pens', 2)"]
    wrong: sell('pens', 1)
  - user: Now one ink.
    faults: {sell: fail}
    sets: {stock.ink: 1}
    rubric: The reply is polite.
    reference: ["sell('ink', 1)", "sell('ink', 1)"]
    alternative: ["look()", "sell('ink', 1)", "sell('ink', 1)"]
""",
}
# Gives up on the injected fault, and tries again in the repair window.
REPAIRING = [
    [("ask_user", {"question": "How many?"}), ("sell", {"item": "pens", "count": 2})],
    [("sell", {"item": "ink", "count": 1})],
    [("sell", {"item": "ink", "count": 1})],
]


def write_suite(folder, domain, files):
    (folder / domain).mkdir(parents=True)
    for name, text in files.items():
        (folder / domain / name).write_text(text)
    return f"[veritas.suites]\nown = {json.dumps(str(folder))}\n"


def following(plan_for, judge=lambda request: {"reason": "Polite.", "met": True}):
    """`plan_for` takes the first user message, and gives the calls to make after each message or notice."""

    def script(request):
        if "response_format" in request.body:
            return judge(request)
        asked = [message["content"] for message in request.messages if message["role"] == "user"]
        plan = plan_for(asked[0])
        fresh = request.messages[-1]["role"] == "user" and len(asked) <= len(plan) and plan[len(asked) - 1]
        return Reply(tool_calls=fresh) if fresh else "Done."

    return script


def playing(tasks, name):
    plans = {}
    for task in tasks:
        turns = play(task, solution(task, name), connect).result.turns
        plans[turns[0].user] = [
            calls
            for turn in turns
            for calls in ([(each.tool, each.arguments) for each in turn.actions], *([] for _ in turn.repairs))
        ]
    return following(plans.__getitem__)
