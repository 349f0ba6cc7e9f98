from tests.perf.memory import pss
from tests.perf.table import Row


def measure_memory(product, browser, options):
    """Every process but Postgres, after the import and the measurements before this one."""
    held = pss(product.pid)
    assert held, "no process was found"
    return {Row("Web and worker memory", "MB"): [held]}


def measure_storage(product, browser, options):
    """What the import and its background jobs added."""
    count = len(product.run.cases)
    return {
        Row(f"Stored per trajectory: {part}", "KB"): [size / count] for part, size in product.stored_bytes().items()
    }
