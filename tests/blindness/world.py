"""An audit with a canary in every place that annotators must not see."""

from dataclasses import dataclass

from adjudication.actions import ruling
from adjudication.models import Audit, CustomCause
from benchmarks.actions.examining import examine_now
from benchmarks.actions.verdicts import copy_official_to_entries, recount
from benchmarks.models import Verdict
from harnesslab.accounts.actions import invite
from harnesslab.accounts.models import Link, User
from harnesslab.accounts.tokens import create_token
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.models import Job
from tests.adjudication.support import audit_of, item_of, label, place, rule, vote
from tests.benchmarks.support import imported_run
from tests.conftest import person
from tests.formats.samples import save, tau_results, tau_simulation, tau_task
from tests.jobs.test_engine import Scripted

REFERENCE = {"canary-reference", "canary-statement", "canary-purpose"}
CANARIES = REFERENCE | {
    f"canary-{place}"
    for place in (
        *("evidence", "evaluator", "model", "run", "file", "audit", "extra", "colleague"),
        *("note", "step-note", "reason", "cause", "diagnosis"),
    )
}


@dataclass
class World:
    audit: Audit
    lead: User
    annotator: User
    colleagues: list[User]

    def parameters(self, number):
        """Values for path parameters, about one item. The annotator has labelled items 0 and 1, and not item 2."""
        item, own = item_of(self.audit, number), place(self.audit, number, self.annotator)
        return {
            "queue_id": own.queue_id,
            "position": own.position,
            "audit_id": self.audit.pk,
            "item_id": item.pk,
            "run_id": item.run_id,
            "trajectory_id": item.trajectory_id,
            "run_b": item.run_id,
            "trajectory_b": item.trajectory_id,
            "file_id": item.run.files.get().pk,
            "user_id": self.colleagues[0].pk,
            "link_id": Link.objects.get().pk,
            "job_id": Job.objects.get(kind="scripted").pk,
            "evaluation_id": item.run.official_id,
            "token_id": self.annotator.tokens.earliest("pk").pk,
            "token": "no-such-token",
            "golden_id": 1,
        }

    def move_on(self):
        """Everything that can happen behind the annotator's back."""
        run = self.audit.runs.get()
        for verdict in Verdict.objects.all():
            verdict.outcome, verdict.score = ("fail", 0) if verdict.outcome == "pass" else ("pass", 1)
            verdict.problem = "flipped"
            verdict.save()
        recount(run.official)
        copy_official_to_entries(run)
        examine_now(run, again=True)
        said = {"note": "canary-note", "step_notes": {"m1c0": "canary-step-note"}, "broken": True}
        for number, letters in enumerate(["fu", "pp", "pf"]):
            vote(self.audit, number, self.colleagues, letters, **said)
        item = rule(self.lead, self.audit, 0, "fail", "canary-reason")
        CustomCause.objects.create(name="canary-cause", definition="Invented.")
        ruling.diagnose(self.lead, item, [run.official], ["custom:canary-cause"], "canary-diagnosis")


def build_world(folder, lead, annotator):
    tasks, simulations = [], []
    for number in range(3):
        task, simulation = (
            tau_task(str(number), number),
            tau_simulation(str(number), number, id=f"canary-extra{number}"),
        )
        reward = simulation["reward_info"]
        task["description"]["purpose"] = "canary-purpose"
        task["evaluation_criteria"]["communicate_info"] = ["canary-statement"]
        for action in (task["evaluation_criteria"]["actions"][0], reward["action_checks"][0]["action"]):
            action["arguments"]["reason"] = "canary-reference"
        reward["reward"] = float(number % 2)
        reward["communicate_checks"][0]["justification"] = "canary-evidence"
        simulation["messages"][1]["raw_data"]["model"] = "canary-model"
        tasks.append(task)
        simulations.append(simulation)
    results = tau_results(tasks=tasks, simulations=simulations)
    results["info"]["agent_info"]["llm"] = "canary-model"
    results["info"]["environment_info"]["tool_defs"] = {"cancel_pending_order": {"doc": "Cancels it."}}
    run = imported_run(save(folder / "canary-file.json", results), name="canary-run")
    run.evaluations.update(evaluator="canary-evaluator")
    examine_now(run)
    colleagues = [person(f"canary-colleague-{letter}") for letter in "ab"]
    audit = audit_of(lead, [run], [annotator, *colleagues], name="canary-audit")
    for number in (0, 1):
        label(audit, number, annotator, "p", note="My own note.")
    start_job(Scripted, "canary-run", {})
    invite(lead, "annotator")
    create_token(annotator, annotator, "My own token")
    return World(audit, lead, annotator, colleagues)
