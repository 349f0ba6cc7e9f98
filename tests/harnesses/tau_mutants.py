"""Harmful and harmless changes to a passing retail trajectory. Each returns whether it applied."""

import json
import re
from itertools import pairwise

from benchmarks.trajectory import Step

ADDRESS = {"address1": "1 Wrong Way", "address2": "", "city": "Reno", "state": "NV", "country": "USA", "zip": "89501"}


def calls(record):
    return [step for step in record.steps if step.kind == "call"]


def last_write(record, changed):
    """Only the last is sure not to be overwritten."""
    return next((step for step in reversed(calls(record)) if step.id in changed), None)


def customer(record):
    results = " ".join(step.result or "" for step in calls(record))
    return next(iter(re.findall(r"\b[a-z]+_[a-z]+_\d{4}\b", results)), None)


def drop_a_write(record, changed):
    if step := last_write(record, changed):
        record.steps.remove(step)
    return bool(step)


def change_an_argument(record, changed):
    if not (step := last_write(record, changed)):
        return False
    given = json.loads(step.arguments)
    if "zip" in given:
        given["zip"] = f"{(int(given['zip']) + 1) % 100000:05}"
    elif "reason" in given:
        given["reason"] = "ordered by mistake" if given["reason"] == "no longer needed" else "no longer needed"
    elif other := other_item(record, given):
        given["new_item_ids" if "new_item_ids" in given else "item_ids"][0] = other
    elif len(given.get("item_ids", [])) > 1:
        given["item_ids"].pop()
    else:
        return False
    step.arguments = json.dumps(given)
    return True


def other_item(record, given):
    """Another available variant to swap to, or another item of the order to return."""
    for step in calls(record):
        if step.failed or step.name not in ("get_product_details", "get_order_details"):
            continue
        result = json.loads(step.result)
        if "new_item_ids" in given and given["new_item_ids"][0] in result.get("variants", {}):
            taken = given["new_item_ids"] + given["item_ids"]
            return next((key for key, v in result["variants"].items() if v["available"] and key not in taken), None)
        if "new_item_ids" not in given and "item_ids" in given and result.get("order_id") == given["order_id"]:
            return next((i["item_id"] for i in result["items"] if i["item_id"] not in given["item_ids"]), None)
    return None


def amounts(record):
    return [text for text in record.task.reference.statements if re.fullmatch(r"\d+\.\d\d?", text)]


def change_an_amount(record, changed):
    for amount in amounts(record)[:1]:
        for step in record.steps:
            step.text = step.text.replace(",", "").replace(amount, f"1{amount}")  # still holds the substring
    return bool(amounts(record))


def add_a_write(record, changed):
    if user := customer(record):
        arguments = json.dumps({"user_id": user} | ADDRESS)
        record.steps.append(Step("added", "call", name="modify_user_address", arguments=arguments, writes=True))
    return bool(user)


def reword(record, changed):
    """Every message is replaced, amounts are respelled, and streets and cities are written in capitals."""
    facts = [f"USD {float(t):,.2f}" if t in amounts(record) else t.upper() for t in record.task.reference.statements]
    said = [step for step in record.steps if step.kind == "assistant"]
    for step in said:
        step.text = "Certainly, I can help with that."
    said[-1].text = f"For your records: {' and '.join(facts)}."
    for step in calls(record):
        given = json.loads(step.arguments)
        given |= {key: given[key].upper() for key in ("address1", "city", "summary") if key in given}
        step.arguments = json.dumps(given)
    return True


def reorder(record, changed):
    """Two consecutive writes to different orders or, without such, two consecutive look-ups."""
    made = calls(record)
    writes = [step for step in made if step.id in changed]
    order = {step.id: json.loads(step.arguments).get("order_id") for step in writes}
    pairs = [(a, b) for a, b in pairwise(writes) if order[a.id] != order[b.id]]
    pairs += [(a, b) for a, b in pairwise(made) if not (a.writes or b.writes)]
    for a, b in pairs[:1]:
        i, j = record.steps.index(a), record.steps.index(b)
        record.steps[i], record.steps[j] = b, a
    return bool(pairs)


def add_a_look_up(record, changed):
    arguments = json.dumps({"user_id": customer(record) or "nobody"})
    record.steps.insert(len(record.steps) // 2, Step("added", "call", name="get_user_details", arguments=arguments))
    return True


HARMFUL = [drop_a_write, change_an_argument, change_an_amount, add_a_write]
HARMLESS = [reword, reorder, add_a_look_up]
