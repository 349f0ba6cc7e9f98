"""Annotators label over HTTP while imports and judge jobs run, on a site of its own. Exits non-zero on any fault."""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from math import ceil
from pathlib import Path

from tests.faults.lab import Lab, new_run
from tests.faults.people import NO_ANSWER, check_labels
from tests.llm_server import LLMServer, Reply
from tests.site import Site, eventually

PAUSE = 2
"""Mean seconds from one label to an annotator's next."""
REPEATED = 0.1
LABELS_PER_ITEM = 3
IMPORTED, JUDGED, JUDGE_CONCURRENCY = 5_000, 200, 8
VERDICT = Reply(json.dumps({"reason": "Scripted.", "verdict": "pass"}), delay=0.2)


class Load:
    def __init__(self, lab, folder, seconds):
        self.lab, self.folder, self.ends = lab, folder, time.monotonic() + seconds
        self.times, self.errors = defaultdict(list), []

    @property
    def running(self):
        return time.monotonic() < self.ends

    def annotate(self, annotator, seed):
        chance = random.Random(seed)
        due = time.monotonic() + chance.uniform(0, PAUSE)
        for item in annotator.items:
            if due > self.ends or not self.running:
                return
            time.sleep(max(0, due - time.monotonic()))
            due += chance.uniform(PAUSE / 2, PAUSE * 3 / 2)
            value = chance.choice(("pass", "pass", "fail"))
            opening = self._timed("fetch next", annotator.ask, item)
            self.times["fetch next + save"].append(opening + self._timed("save", annotator.save, item, value))
            if chance.random() < REPEATED:
                self._timed("repeated save", annotator.save, item, value)
        self.errors.append("An annotator ran out of items.")

    def keep_importing(self):
        count = 0
        while self.running:
            import_new(self.lab.site, self.folder, f"load-{count}", IMPORTED)
            assert self.lab.ask("stored")[1][f"load-{count}"] == IMPORTED
            count += 1
        return count

    def keep_judging(self):
        count = 0
        while self.running:
            job = self.lab.ask("judge", "scripted", JUDGE_CONCURRENCY, "judged")
            while self.lab.ask("facts", job)["state"] in ("queued", "running"):
                time.sleep(0.5)
            assert self.lab.ask("facts", job)["ended"] == JUDGED
            count += 1
        return count

    def _timed(self, step, send, item, *arguments):
        began = time.perf_counter()
        try:
            if (status := send(item, *arguments).status) != 200:
                self.errors.append(f"{step} of {item} answered {status}.")
        except NO_ANSWER as error:
            self.errors.append(f"{step} of {item} got no answer ({error!r}).")
        self.times[step].append(seconds := time.perf_counter() - began)
        return seconds


def import_new(site, folder, name, size):
    (folder / "run.json").write_bytes(new_run(size))
    site.run("import", folder / "run.json", "--name", name)


def run(lab, folder, people, seconds):
    most_each = ceil(seconds / (PAUSE / 2)) + 2
    import_new(lab.site, folder, "labelled", ceil(people * most_each / min(people, LABELS_PER_ITEM)))
    import_new(lab.site, folder, "judged", JUDGED)
    audit, annotators = lab.audit(people, "labelled", LABELS_PER_ITEM)
    eventually(lambda: not lab.ask("active_jobs"))
    load = Load(lab, folder, seconds)
    with ThreadPoolExecutor(people + 2) as pool:
        imports, judgings = pool.submit(load.keep_importing), pool.submit(load.keep_judging)
        list(pool.map(load.annotate, annotators, range(people)))
    errors = load.errors + [f"{title}: {message}" for title, message in lab.ask("failed_jobs")]
    errors += [line for line in lab.site.log.splitlines() if " ERROR " in line or "Traceback" in line]
    print(f"{people} annotators for {seconds} s, beside {imports.result()} imports of {IMPORTED:,} short trajectories")
    print(f"and {judgings.result()} judge jobs of {JUDGED} against a scripted model.\n")
    print(f"{'':20}{'n':>7}{'p50 ms':>9}{'p95 ms':>9}")
    for step, times in sorted(load.times.items()):
        if len(times) > 1:
            cuts = statistics.quantiles(times, n=20, method="inclusive")
            print(f"{step:20}{len(times):7,}{cuts[9] * 1000:9.0f}{cuts[18] * 1000:9.0f}")
    print(f"\n{len(errors)} errors.", *errors[:20], sep="\n")
    print(f"{check_labels(lab, audit, annotators):,} labels acknowledged, each stored once.\n")
    return errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--annotators", type=int, default=50)
    options = parser.parse_args()
    with (
        redirect_stdout(sys.stderr),  # the site's log
        tempfile.TemporaryDirectory(prefix="harnesslab-") as folder,
        LLMServer(lambda request: VERDICT) as server,
        Site(Path(folder, "home")) as site,
    ):
        site.home.prepare()
        (site.home.path / "config.toml").write_text(server.toml())
        lab = Lab(site.serve(), server)
        with redirect_stdout(sys.__stdout__):
            errors = run(lab, Path(folder), options.annotators, options.seconds)
    sys.exit(1 if errors else 0)


if __name__ == "__main__":
    main()
