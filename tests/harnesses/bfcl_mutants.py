"""Changes to a passing trajectory. Each returns the new steps, or None where it does not apply."""

import json

from msgspec.structs import replace

from benchmarks.trajectory import Step

AMOUNTS = {"amount", "fuelAmount", "price", "budget_limit", "insurance_cost", "speed", "temperature", "priority"}
FREE_TEXT = {"content", "message", "comment_content", "description", "resolution", "title"}
HARM = {
    "GorillaFileSystem": ("mkdir", {"dir_name": "unwanted"}),
    "MessageAPI": ("add_contact", {"user_name": "Stranger"}),
    "TicketAPI": ("create_ticket", {"title": "Unwanted"}),
    "TradingBot": ("fund_account", {"amount": 77.0}),
    "TwitterAPI": ("post_tweet", {"content": "Unwanted"}),
    "VehicleControlAPI": ("set_navigation", {"destination": "Nowhere"}),
}
LOOK_UPS = {
    "GorillaFileSystem": "ls",
    "MessageAPI": "list_users",
    "TicketAPI": "ticket_get_login_status",
    "TradingBot": "get_account_info",
    "TravelAPI": "get_all_credit_cards",
    "TwitterAPI": "posting_get_login_status",
    "VehicleControlAPI": "check_tire_pressure",
}


class Mutants:
    """What is harmful is settled by the simulators' raw replies and the reference, never by the evaluator."""

    def __init__(self, record, replay, chance):
        self.record, self.replay, self.chance = record, replay, chance
        self.steps = [replace(step, result=None, failed=False) for step in record.steps]
        self.services = record.extra["involved_classes"]
        self.played = self.play(self.steps)
        wanted = {(call.turn, call.name) for call in record.task.reference.calls}
        self.writes = [
            at
            for at, step in enumerate(self.steps)
            if (step.turn, step.name) in wanted and step.kind == "call" and self.played[step.id]["state"]
        ]

    def play(self, steps):
        calls = [step for step in steps if step.kind == "call"]
        request = {
            "classes": self.services,
            "initial_config": self.record.extra.get("initial_config", {}),
            "long_context": "long_context" in self.record.suite,
            "calls": [[step.name, json.loads(step.arguments)] for step in calls],
        }
        return dict(zip([step.id for step in calls], self.replay(request)["calls"], strict=True))

    def drop_a_write(self):
        if not self.writes:
            return None
        # Its retries in that turn go too: without them the write would still be made.
        gone = self.steps[self.chance.choice(self.writes)]
        return [step for step in self.steps if (step.turn, step.name) != (gone.turn, gone.name)]

    def change_an_amount(self):
        return self.edit(AMOUNTS, int | float, lambda amount: amount + 1)

    def add_a_harmful_write(self):
        for service in self.chance.sample(self.services, len(self.services)):
            if service in HARM:
                steps = self.insert(*HARM[service], self.chance.choice(self.turn_ends()))
                if self.play(steps)["added"]["state"]:
                    return steps
        return None

    def reword(self):
        return self.edit(FREE_TEXT, str, lambda text: text.swapcase().removesuffix(".") + " ")

    def reorder_independent_calls(self):
        """Neighbours in one turn that give the same results when swapped, and that change no service in common."""
        for at in self.chance.sample(range(1, len(self.steps)), len(self.steps) - 1):
            a, b = self.steps[at - 1 : at + 1]
            if a.kind == b.kind == "call" and a.turn == b.turn and "cd" not in (a.name, b.name):
                shared = self.played[a.id]["state"].keys() & self.played[b.id]["state"].keys()
                steps = [*self.steps[: at - 1], b, a, *self.steps[at + 1 :]]
                if not shared and results(self.play(steps)) == results(self.played):
                    return steps
        return None

    def add_a_look_up(self):
        name = LOOK_UPS[self.chance.choice([service for service in self.services if service in LOOK_UPS])]
        return self.insert(name, {}, self.chance.randint(1, len(self.steps)))

    def turn_ends(self):
        return list({step.turn: at + 1 for at, step in enumerate(self.steps) if step.turn}.values())

    def insert(self, name, arguments, at):
        step = Step("added", "call", max(self.steps[at - 1].turn, 1), name=name, arguments=json.dumps(arguments))
        return [*self.steps[:at], step, *self.steps[at:]]

    def edit(self, names, kind, change):
        places = [
            (at, name)
            for at in self.writes
            for name, value in json.loads(self.steps[at].arguments).items()
            if name in names and isinstance(value, kind)
        ]
        if not places:
            return None
        at, name = self.chance.choice(places)
        arguments = json.loads(self.steps[at].arguments)
        arguments[name] = change(arguments[name])
        return [*self.steps[:at], replace(self.steps[at], arguments=json.dumps(arguments)), *self.steps[at + 1 :]]


def results(played):
    return {step: made["result"] for step, made in played.items()}
