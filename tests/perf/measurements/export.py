"""Every trajectory with its labels, until the file is written."""

from tests.perf.table import Row


def measure(product, browser, options):
    file = product.folder / "exported"
    seconds, peak = product.export(file)
    count = product.count_exported(file)
    file.unlink()
    assert count == len(product.run.cases), f"{count} trajectories were exported"
    return {Row("Full export", "s"): [seconds], Row("Full export, peak memory", "MB"): [peak]}
