"""From launching a stopped product, its data in place, to its sign-in page."""

import time

from tests.perf.table import Row


def measure(product, browser, options):
    product.close()
    began = time.perf_counter()
    product.start()
    return {Row("Start to first page", "s"): [time.perf_counter() - began]}
