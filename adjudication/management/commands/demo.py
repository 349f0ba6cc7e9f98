from typing import Any

from adjudication.actions.demo import load_demo
from harnesslab.accounts.models import User
from harnesslab.commands import Command as Base


class Command(Base):
    help = "Load a small invented run and an audit of it, marked as demo data. The first admin gets a queue in it."

    def handle(self, **options: Any) -> None:
        audit = load_demo(User.objects.active_admins().order_by("pk").first())
        run = audit.runs.get()
        queue = audit.queues.exclude(annotator=None).first()
        self.answer(
            {"run": run.name, "trajectories": run.size, "audit": audit.pk, "annotator": queue and queue.name},
            f"{run.name}: {run.size} invented trajectories, labelled by two scripted voters.",
            f"Sign in as {queue.name} and open Review to add your own labels."
            if queue
            else "To add your own labels, create the first admin (`harnesslab serve`) and run this again.",
            f"`harnesslab report {run.name}` shows the report.",
        )
