"""Times Harness Lab and its peers on the same trajectories, one product at a time, and prints a Markdown table.

With --products or --only, the new figures are merged into the saved ones. Without either, they replace them.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from tests.perf import data
from tests.perf.browser import chromium
from tests.perf.cache import CACHE
from tests.perf.measurements import MEASUREMENTS
from tests.perf.products import PRODUCTS
from tests.perf.results import Results

_BEGAN = time.monotonic()


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.perf", description=__doc__)
    add = parser.add_argument
    add("--size", type=int, default=data.REAL_SIZE, help="trajectories; %(default)s is the real run, others are copies")
    add("--samples", type=int, default=20, help="labels timed, in the browser and again over HTTP (%(default)s)")
    add("--loads", type=int, default=5, help="first loads timed (%(default)s)")
    add("--requests", type=int, default=10, help="requests timed for each list and search row (%(default)s)")
    add("--pause", type=float, default=1.0, help="seconds of reading before each submit (%(default)s)")
    add("--products", nargs="+", choices=PRODUCTS)
    add("--only", nargs="+", choices=MEASUREMENTS, help="measurements to take; the run is imported in any case")
    add("--results", type=Path, help=f"where the figures are saved ({CACHE}/results-SIZE.json)")
    add("--screenshots", type=Path, help="folder for a picture of each review page")
    add("--prepare", action="store_true", help="only install the peers and make the data")
    add("--show", action="store_true", help="only print the saved figures")
    options = parser.parse_args()
    if min(options.samples, options.loads, options.requests) < 1:
        parser.error("--samples, --loads and --requests must be at least 1")
    if options.size < data.REAL_SIZE:
        parser.error(f"--size must be at least {data.REAL_SIZE}, so that lists and searches fill a page")
    if max(options.samples, options.loads) >= options.size:
        parser.error("--samples and --loads must be below --size, so that a next trajectory always exists")
    if options.pause < 0.4:
        parser.error("--pause must be at least 0.4, as Harness Lab ignores a verdict key for the first 0.3 s")
    options.results = options.results or CACHE / f"results-{options.size}.json"
    if options.show and not options.results.exists():
        parser.error(f"there are no figures in {options.results}")
    return options


def say(text):
    minutes, seconds = divmod(int(time.monotonic() - _BEGAN), 60)
    print(f"[{minutes}:{seconds:02}] {text}", flush=True)


@contextmanager
def step(title, on_failure=lambda reason: None):
    """A failure is reported, and the run goes on."""
    say(title)
    try:
        yield
    except Exception as error:
        traceback.print_exc()
        say(f"{title} FAILED")
        on_failure(f"{type(error).__name__}: {error}".splitlines()[0][:200])


def measure(key, product, options, results):
    due = [name for name in MEASUREMENTS if name in product.measurements and name in (options.only or MEASUREMENTS)]
    if not due:
        return

    def fail_all(reason):
        while due:
            results.fail(key, due.pop(0), reason)

    with step(f"{product.name}: starting and importing", fail_all):
        product.install()
        os.sync()  # so that no product pays for another's writes
        product.import_cost = product.load()
    if due:
        with step(f"{product.name}: waiting for background work", fail_all):
            product.settle()
    with chromium() as browser:
        for name in due:
            with step(f"{product.name}: {name}", lambda reason, name=name: results.fail(key, name, reason)):
                results.add(key, name, MEASUREMENTS[name](product, browser, options))


def conditions(options):
    with chromium() as browser:
        return (
            f"Run of {time.strftime('%Y-%m-%d %H:%M')}: {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} "
            f"at the start, Chromium {browser.version}, {options.pause:g} s of reading before each submit."
        )


def run_all(options, results, scratch):
    scratch.chmod(0o755)  # under root, Postgres runs as another user
    say("making the data")
    run = data.run_of(options.size)
    products = {
        key: kind(run, scratch / key) for key, kind in PRODUCTS.items() if key in (options.products or PRODUCTS)
    }
    if options.prepare:
        for product in products.values():
            say(f"{product.name}: installing")
            product.install()
        return
    results.begin(conditions(options))
    for key, product in products.items():
        try:
            measure(key, product, options, results)
        finally:
            with step(f"{product.name}: stopping"):
                product.close()
            shutil.rmtree(product.folder, ignore_errors=True)
    say(f"saved in {results.file}")


def main():
    options = parse_options()
    results = Results(options.results, options.size, merge=options.show or options.products or options.only)
    if not options.show:
        # stdout holds the table alone.
        with redirect_stdout(sys.stderr), tempfile.TemporaryDirectory(prefix="harnesslab-bench-") as scratch:
            run_all(options, results, Path(scratch))
    if options.prepare:
        return 0
    print(results.report())
    return 1 if results.failed else 0


if __name__ == "__main__":
    sys.exit(main())
