"""Times every page, API read and read-only command, on a real run and at 190,000 trajectories with 100,000 labels."""

import argparse
import math
import os
import re
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import django
from django.core.management import call_command

TRIES = 3


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.perf.wide", description=__doc__)
    add = parser.add_argument
    add("--home", type=Path, required=True, help="a data folder of its own, which is built once and reused")
    add("--only", default="", metavar="PATTERN", help="time only the rows whose title matches")
    add("--all", action="store_true", help="also list the rows that keep their limit")
    add("--cpu", action="store_true", help="count processor time, here and in Postgres, for a busy Linux machine")
    return parser.parse_args()


def processor_clock():
    from harnesslab import bulk

    bulk.execute("SET max_parallel_workers_per_gather = 0")  # their time would go uncounted
    backend = Path(f"/proc/{bulk.query('SELECT pg_backend_pid()')[0][0]}/schedstat")
    return lambda: time.process_time() + int(backend.read_text().split()[0]) / 1e9


def best_time(action, clock, good_enough):
    """The best of three, or the first that is good enough: a better one would change nothing in the table."""
    times = []
    while len(times) < TRIES and min(times, default=math.inf) > good_enough:
        began = clock()
        action()
        times.append(clock() - began)
    return min(times)


def measure(options):
    from tests.perf.wide_requests import NothingToRead, rows

    clock = processor_clock() if options.cpu else time.perf_counter
    began, timed, missed, unread = time.perf_counter(), 0, 0, []
    print("| What | Small, ms | Large, ms | Limit, ms |\n|---|---|---|---|")
    for row in rows():
        if re.search(options.only, row.title):
            try:
                small = best_time(row.small, clock, 0 if options.all else row.limit / 2)
                limit = row.limit if row.is_report or row.site_wide else max(row.limit, 2 * small)
                large = best_time(row.large, clock, 0 if options.all else limit)
            except NothingToRead:
                unread.append(row.title)
                continue
            timed, missed = timed + 1, missed + (large > limit)
            if large > limit or options.all:
                print(f"| {row.title} | {small * 1e3:,.0f} | {large * 1e3:,.0f} | {limit * 1e3:,.0f} |", flush=True)
    print("Nothing to read at:", "; ".join(unread), file=sys.stderr)
    print(f"\n{timed - missed} of {timed} keep their limit; timed in {time.perf_counter() - began:.0f} s.")
    return missed


def main():
    options = parse_options()
    for name in ("DATABASE_URL", "REDIS_URL"):  # never fill a real site with invented runs
        os.environ.pop(name, None)
    os.environ.update(HARNESSLAB_HOME=str(options.home.resolve()), DJANGO_SETTINGS_MODULE="harnesslab.settings")
    from harnesslab.local.database import database
    from harnesslab.local.home import Home

    Home.from_environment().prepare()
    django.setup()
    from tests.perf.wide_site import build

    with database():
        with redirect_stdout(sys.stderr):
            call_command("collectstatic", interactive=False, verbosity=0)
            build()
        return bool(measure(options))


if __name__ == "__main__":
    sys.exit(main())
