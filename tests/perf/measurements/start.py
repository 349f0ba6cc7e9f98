"""From launching a stopped product, its data in place, to its sign-in page."""

import time

from tests.perf.table import Row


def measure(product, browser, options):
    samples = []
    for _ in range(options.repeats):
        product.close()
        began = time.perf_counter()
        product.start()
        samples.append(time.perf_counter() - began)
        product.settle()
    return {Row("Start to first page", "s"): samples}
