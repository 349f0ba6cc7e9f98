"""Times Harness Lab and its peers on the same trajectories, one product at a time, and prints a Markdown table."""

import argparse
import os
import sys
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path

from tests.perf import data, table
from tests.perf.browser import chromium
from tests.perf.measurements import MEASUREMENTS
from tests.perf.products import PRODUCTS


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.perf", description=__doc__)
    add = parser.add_argument
    add("--size", type=int, default=data.REAL_SIZE, help="trajectories; %(default)s is the real run, others are copies")
    add("--samples", type=int, default=60, help="labels timed, in the browser and again over HTTP (%(default)s)")
    add("--loads", type=int, default=15, help="first loads timed (%(default)s)")
    add("--repeats", type=int, default=3, help="imports and starts timed (%(default)s)")
    add("--pause", type=float, default=1.0, help="seconds of reading before each submit (%(default)s)")
    add("--products", nargs="+", choices=PRODUCTS, default=list(PRODUCTS))
    add("--only", nargs="+", choices=MEASUREMENTS, default=list(MEASUREMENTS), help="measurements to take")
    add("--screenshots", type=Path, help="folder for a picture of each review page")
    options = parser.parse_args()
    if min(options.samples, options.loads, options.repeats) < 1:
        parser.error("--samples, --loads and --repeats must be at least 1")
    if max(options.samples, options.loads) >= options.size:
        parser.error("--samples and --loads must be below --size, so that a next trajectory always exists")
    if options.pause < 0.4:
        parser.error("--pause must be at least 0.4, as Harness Lab ignores a verdict key for the first 0.3 s")
    return options


def measure(product, browser, options):
    results = {}
    print(f"{product.name}: setting up")
    product.install()
    if "import" not in options.only:
        product.load()
    for name, measurement in MEASUREMENTS.items():
        if name in options.only:
            product.settle()
            print(f"{product.name}: {name}")
            results |= measurement(product, browser, options)
    return results


def main():
    options = parse_options()
    load_before = os.getloadavg()[0]
    results = {}
    with (
        redirect_stdout(sys.stderr),  # stdout holds the table alone
        tempfile.TemporaryDirectory(prefix="harnesslab-bench-") as scratch,
        chromium() as browser,
    ):
        Path(scratch).chmod(0o755)  # under root, Postgres runs as another user
        run = data.run_of(options.size, Path(scratch))
        for key in sorted(set(options.products), key=list(PRODUCTS).index):
            with closing(PRODUCTS[key](run, Path(scratch) / key)) as product:
                results[product.name] = measure(product, browser, options)
        version = browser.version
    print(table.markdown(results, f"At {options.size:,} trajectories"))
    print(
        f"\nMedians, with the range and the number of samples. A ratio is the peer's median over Harness Lab's. "
        f"{os.cpu_count()} cores, load average {load_before:.1f} at the start, Chromium {version}, "
        f"{options.pause:g} s of reading before each submit. Every label was read back from the product's store."
    )


if __name__ == "__main__":
    main()
