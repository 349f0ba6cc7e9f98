"""The job that judges a run with CARGO. Only its process loads the embedding model."""

import threading
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import msgspec
from django.urls import reverse
from msgspec.structs import replace

from benchmarks import codec
from benchmarks.actions.judging import HALTED, Judging, packed_calls
from benchmarks.cargo.asking import ReplyTo
from benchmarks.cargo.embedding import local_embedder
from benchmarks.cargo.golden import Golden, Point
from benchmarks.cargo.judges import judge_named
from benchmarks.cargo.splitting import model_split
from benchmarks.cargo.traces import trace_of
from benchmarks.cargo_site.golden_sets import keep_splits
from benchmarks.cargo_site.models import GoldenVersion, Judgement
from benchmarks.cargo_site.verdicts import as_verdict
from benchmarks.trajectory import Trajectory
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Conclusion, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.llm.client import Client
from harnesslab.llm.messages import Exchange, NoAnswer

if TYPE_CHECKING:
    from benchmarks.cargo.gate import Gate

Splits = dict[str, list[Point]]


class CargoJudging(Judging):
    """A unit is one trace. Its result holds the split that it asked a model for, if any."""

    name = "cargo"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._gate: Gate | None = None
        self._clients: dict[str, Client] = {}
        self._unit = threading.local()
        self._splits: Splits = {}
        self._splitting: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def work(self, unit: Unit, live: Live) -> Any:
        self._unit.live = live
        try:
            return self._judged(
                codec.unpack(self._reader.submit(packed_calls, unit.payload[1]).result(), Trajectory), live
            )
        except Refusal as refusal:
            self._halted = str(refusal)
            raise Refusal(HALTED + self._halted) from None

    def keep(self, unit: Unit, output: Any) -> Any:
        verdict, exchanges, split = output
        super().keep(unit, (verdict, exchanges))
        return {"split": codec.encode(split).decode()} if split else {}

    def conclude(self, live: Live) -> Conclusion:
        conclusion = super().conclude(live)
        conclusion.url = reverse("cargo_judged", args=self.job.params["evaluations"])
        if splits := self._stored_splits():
            saved = keep_splits(self._golden(), splits, self.job.params["model"][1])
            conclusion.notes.append(f"The model's steps, conditions and constants are in {saved}, for you to edit.")
        return conclusion

    def close(self) -> None:
        super().close()
        for client in self._clients.values():
            client.close()

    def _judged(self, record: Trajectory, live: Live) -> Any:
        from benchmarks.cargo.pipeline import judge_trace

        gate, judge, trace = self._opened_gate(), judge_named(), trace_of(record)
        (match,) = gate.match([trace.question])
        exchanges: list[Exchange] = []
        if not (client := self._clients.get("model")):
            found = judge_trace(judge, gate, trace, match)
            return as_verdict(found, (found if match.covered else judge.decide(trace, match.golden)).verdict), [], {}

        def reply_to(request: dict[str, Any]) -> Any:
            return client.complete(request, live, exchanges)

        split: Splits = {}
        if match.covered and not match.golden.points:
            split = {match.golden.id: self._split(match.golden, client.model, reply_to, live)}
            match = match._replace(golden=replace(match.golden, points=split[match.golden.id]))
        found = judge_trace(judge, gate, trace, match, client.model, reply_to)
        return as_verdict(found, found.verdict), exchanges, {id: points for id, points in split.items() if points}

    def _split(self, golden: Golden, model: str, reply_to: ReplyTo, live: Live) -> list[Point]:
        with self._lock:
            lock = self._splitting[golden.id]
        with lock:
            if golden.id not in self._splits:
                try:
                    self._splits[golden.id] = model_split(golden, model, reply_to)
                except NoAnswer as fault:
                    live.log(f"{golden.id} is split by rule: {fault}")
                    self._splits[golden.id] = []
            return self._splits[golden.id]

    def _opened_gate(self) -> "Gate":
        from benchmarks.cargo.gate import Gate

        with self._lock:
            if self._halted:
                raise Refusal(self._halted)
            if not self._gate:
                for role in ("model", "embeddings"):
                    if self.job.params[role] and role not in self._clients:
                        self._clients[role] = Client(*self.job.params[role])
                remote = self._clients.get("embeddings")
                embed = (lambda texts: remote.embed(texts, self._unit.live)) if remote else local_embedder()
                items = self._reader.submit(lambda: self._golden().items).result()
                gate = Gate(items, embed, self.job.params["threshold"])
                self._splits = self._reader.submit(self._stored_splits).result()
                self._reader.submit(self._describe, gate).result()
                self._gate = gate
            return self._gate

    def _describe(self, gate: "Gate") -> None:
        from benchmarks.cargo.gate import risk_coverage

        origin = "Calibrated on the golden set" if self.job.params["threshold"] is None else "Set by hand"
        basis = (
            f"{origin}. The curve asks each golden question twice (n = {len(gate.examples):,}): "
            "with its item taken out, and with only its reference left."
        )
        undescribed = Judgement.objects.filter(evaluation__in=self.job.params["evaluations"], basis="")
        undescribed.update(threshold=gate.threshold, curve=risk_coverage(gate.examples), basis=basis)

    def _golden(self) -> GoldenVersion:
        return GoldenVersion.objects.get(pk=self.job.params["golden"])

    def _stored_splits(self) -> Splits:
        stored: Any = self.job.units.filter(result__has_key="split").values_list("result", flat=True).distinct()
        return {id: points for one in stored for id, points in msgspec.json.decode(one["split"], type=Splits).items()}
