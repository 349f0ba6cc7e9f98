"""Small runs in each harness's format, and a way to read them back."""

import json

import msgspec

from benchmarks.formats import find_files, recognise


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def read(*paths):
    """The readings, each with its attempts as a list."""
    readings = recognise(find_files(paths)).readings
    for reading in readings:
        reading.attempts = list(reading.attempts)
    return readings


def attempts_of(path, content):
    (reading,) = read(save(path, content))
    return reading.attempts


def calls(attempt):
    return [step for step in attempt.trajectory.steps if step.kind == "call"]


def everything(*values):
    return json.dumps(msgspec.to_builtins(values))


def exchange(name, arguments, result, call_id="c1"):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": call_id, "content": result}]


def live_messages(arguments='{"server_name": "files", "tool_name": "save", "params": {"size": 1.50}}', result="done"):
    question, answer = {"role": "user", "content": "Save it."}, {"role": "assistant", "content": "Saved."}
    return [question, *exchange("execute-tool", arguments, result), answer]


def live_record(**changes):
    guide = {"Steps": "1. Find a tool\n2. Save 2.5 MB", "Tools": "1. save"}
    record = {"task_id": "a", "Question": "Save it.", "answers": "a file", "category": "work"}
    return record | {"Annotator Metadata": guide, "response": "Saved.", "messages": live_messages()} | changes


def live_judged(**changes):
    record = {"task_id": "a", "question": "Save it.", "judge": "failure", "judge_reason": "Wrong place.", "reward": 0}
    return record | {"category": "work", "response": "Saved.", "messages": live_messages()} | changes


def tau_action(customer):
    return {"action_id": f"{customer}_0", "name": "cancel_pending_order", "arguments": {"order_id": f"#W{customer}"}}


def tau_task(task_id, customer):
    return {
        "id": task_id,
        "description": {"purpose": "The agent should cancel."},
        "user_scenario": {"instructions": {"reason_for_call": "Cancel.", "known_info": f"Your zip is 9000{customer}."}},
        "evaluation_criteria": {"actions": [tau_action(customer)], "communicate_info": ["42"], "reward_basis": ["DB"]},
        "issues": [{"author_email": "author@example.org"}],
    }


def tau_simulation(task_id, customer, **changes):
    call = {"id": "c1", "name": "cancel_pending_order", "arguments": {"order_id": "#W"}, "requestor": "assistant"}
    return {
        "id": f"run-{task_id}",
        "task_id": task_id,
        "trial": 0,
        "termination_reason": "user_stop",
        "reward_info": {
            "reward": 0.0,
            "db_check": {"db_match": False},
            "action_checks": [{"action": tau_action(customer), "action_match": False, "tool_type": "write"}],
            "communicate_checks": [{"info": "42", "met": True, "justification": "Said."}],
            "reward_basis": ["DB"],
            "reward_breakdown": {"DB": 0.0},
        },
        "messages": [
            {"role": "user", "content": f"My zip is 9000{customer}."},
            {"role": "assistant", "content": "That is 42.", "tool_calls": [call], "raw_data": {"model": "model-x"}},
            {"role": "tool", "id": "c1", "content": "Error: Order not found"},
        ],
    } | changes


def tau_results(**changes):
    settings = {"temperature": 0.5, "api_key": "hunter2hunter2", "extra_headers": {"x": "opensesame"}}
    return {
        "timestamp": "2025-01-01T00:00:00",
        "info": {
            "agent_info": {"implementation": "llm_agent", "llm": "model-x", "llm_args": settings},
            "environment_info": {"domain_name": "retail", "policy": "Be kind."},
        },
        "tasks": [tau_task("1", 1), tau_task("2", 2)],
        "simulations": [tau_simulation("1", 1), tau_simulation("2", 2)],
    } | changes


def original_record(**changes):
    task = {"instruction": "You want a refund.", "actions": [{"name": "cancel_reservation", "kwargs": {"id": "A"}}]}
    info = {"task": task | {"outputs": ["42"]}, "reward_info": {"info": {"r_outputs": 1.0, "outputs": {"42": True}}}}
    opening = [{"role": "system", "content": "# Airline Agent Policy"}, {"role": "user", "content": "Refund me."}]
    messages = [*opening, *exchange("cancel_reservation", '{"id": "B"}', "Error: not found")]
    return {"task_id": 3, "reward": 0.0, "info": info, "traj": messages, "trial": 1} | changes
