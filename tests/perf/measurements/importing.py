"""From a file on disk to a run that can be reviewed. Each product's `load` says what that covers."""

from tests.perf.table import Row


def measure(product, browser, options):
    return {Row("Import, until reviewable", "s"): [product.load() for _ in range(options.repeats)]}
