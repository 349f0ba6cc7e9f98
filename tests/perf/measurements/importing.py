"""From a file on disk to a run that can be reviewed. Each product's `load` says what that covers."""

from tests.perf.table import Row


def measure(product, browser, options):
    seconds, peak = product.import_cost
    return {Row("Import, until reviewable", "s"): [seconds], Row("Import, peak memory", "MB"): [peak]}


def measure_jobs(product, browser, options):
    return {Row(f"Background job after the import: {kind}", "s"): [s] for kind, s in product.job_seconds().items()}
