"""A judge job's rate through a real worker, against an endpoint that answers in 200 ms: `python -m tests.perf.judging`.

The clock runs from the job's first claim to its end, so it includes loading the SDK and counting the scores.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.llm_server import LLMServer
from tests.perf.inputs import chat
from tests.site import Site, eventually

DELAY, CONCURRENCY, TARGET = 0.2, 32, 0.8
REPEATS = int(sys.argv[1]) if len(sys.argv) > 1 else 8
_JOB = """
import json, time
from benchmarks.actions.judging import start_judging
from benchmarks.models import Run, Verdict
from harnesslab.jobs.models import Job, Worker
while Job.objects.filter(state__in=Job.ACTIVE).exists() or Worker.objects.alive().count() < 2:
    time.sleep(0.5)
job = start_judging(None, Run.objects.get(), "rubric", "scripted", "scripted", {repeats}, {concurrency})
while job.active:
    time.sleep(0.5)
    job.refresh_from_db()
passed = Verdict.objects.filter(evaluation__in=job.params["evaluations"], outcome="pass").count()
holder = job.units.first().holder
print(json.dumps([job.units_total, passed, job.seconds, holder]))
"""


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        LLMServer(lambda request: {"reason": "Scripted.", "verdict": "pass"}, delay=DELAY) as server,
        Site(Path(folder) / "home") as site,
    ):
        config = Path(folder) / "config.toml"
        config.write_text(server.toml(concurrency=CONCURRENCY))
        site.env["HARNESSLAB_CONFIG"] = str(config)
        site.serve()
        eventually(site.healthy)
        site.run("import", chat.write(folder, 4))
        units, passed, seconds, holder = json.loads(site.python(_JOB.format(repeats=REPEATS, concurrency=CONCURRENCY)))
        assert units == passed == len(server.requests), (units, passed, len(server.requests))
        assert server.most_in_flight <= CONCURRENCY, server.most_in_flight
        share = units / seconds / (CONCURRENCY / DELAY)
        print(f"{units:,} verdicts in {seconds:.1f} s: {units / seconds:.0f} a second, {share:.0%} of the ideal rate")
        if (stat := Path(f"/proc/{holder.partition('@')[0]}/stat")).exists():
            ticks = sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13]))
            print(f"Worker CPU: {1000 * ticks / os.sysconf('SC_CLK_TCK') / units:.1f} ms a verdict")
    return share < TARGET


if __name__ == "__main__":
    sys.exit(main())
