"""A job that asks the endpoint named in its parameters."""

import threading
from typing import Any

from harnesslab.config import load_config
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import cancel
from harnesslab.jobs.kinds import Kind, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.jobs.shift import run_here
from harnesslab.llm.client import BadEndpoint, Client, Record
from harnesslab.llm.messages import Reply


class AskingKind(Kind):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._lock = threading.Lock()
        self._client: Client | None = None
        self._halted = ""

    def complete(self, request: dict[str, Any], live: Live, record: Record = None) -> Reply:
        with self._lock:
            if self._halted:
                raise BadEndpoint(self._halted)
            self._client = self._client or Client(self.job.params["endpoint"], self.job.params["model"])
        try:
            return self._client.complete(request, live, record)
        except BadEndpoint as refusal:
            self._halted = str(refusal)
            raise

    def refuse_if_incomplete(self) -> None:
        """The job then fails, and resuming it asks for what is missing."""
        if lost := self.job.units.filter(state=Unit.State.ERROR).first():
            raise Refusal(lost.error)

    def close(self) -> None:
        if self._client:
            self._client.close()


def run_to_end(job: Job) -> Job:
    """For a command, which does the work itself."""
    try:
        run_here(job)
    except KeyboardInterrupt:
        cancel(None, job)  # or a worker would go on spending
        raise
    if job.state != Job.State.DONE:
        raise Refusal(f"Job {job.pk} stopped: {job.message}")
    return job


def offered_models() -> dict[str, tuple[str, str]]:
    """Each endpoint and model, by its label in a form."""
    endpoints = load_config().endpoints
    return {f"{name}: {model}": (name, model) for name in endpoints for model in endpoints[name].models}
