"""The figures so far, in a JSON file that is saved after each measurement."""

import json
from collections import defaultdict

from tests.perf.measurements import MEASUREMENTS
from tests.perf.products import PRODUCTS
from tests.perf.table import Row, markdown


class Results:
    def __init__(self, file, size, merge):
        self.file = file
        earlier = merge and file.exists()
        self._saved = json.loads(file.read_text()) if earlier else {"size": size, "runs": [], "parts": {}, "failed": {}}
        if self._saved["size"] != size:
            raise SystemExit(f"{file} holds figures for --size {self._saved['size']}.")

    def begin(self, conditions):
        self._saved["runs"].append(conditions)

    def add(self, product, measurement, rows):
        part = f"{product} {measurement}"
        listed = [{**row._asdict(), "samples": samples} for row, samples in rows.items()]
        self._saved["parts"][part] = {"run": len(self._saved["runs"]), "rows": listed}
        self._saved["failed"].pop(part, None)
        self._save()

    def fail(self, product, measurement, reason):
        """An earlier run's figure stays."""
        self._saved["failed"][f"{product} {measurement}"] = reason
        self._save()

    @property
    def failed(self):
        return self._saved["failed"]

    def _save(self):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.file.with_suffix(".draft")
        draft.write_text(json.dumps(self._saved, indent=1))
        draft.replace(self.file)

    def report(self):
        columns, order, by_run = {}, [], defaultdict(list)
        for key, product in PRODUCTS.items():
            for measurement in MEASUREMENTS:
                if part := self._saved["parts"].get(f"{key} {measurement}"):
                    rows = {Row(row["title"], row["unit"]): row["samples"] for row in part["rows"]}
                    columns.setdefault(product.name, {}).update(rows)
                    order += [(list(MEASUREMENTS).index(measurement), row) for row in rows]
                    by_run[part["run"]].append(f"{key} {measurement}")
        rows = dict.fromkeys(row for _, row in sorted(order, key=lambda pair: pair[0]))
        notes = [
            "Medians, with the range and the number of samples; a lone figure is a single sample. A ratio is the "
            "peer's median over Harness Lab's. Memory is PSS, without Postgres. Every label was read back from the "
            "product's store."
        ]
        if len(by_run) > 1:
            notes.append(
                f"This table merges {len(by_run)} runs, so a ratio may compare figures taken at different times."
            )
        for number, parts in sorted(by_run.items()):
            covered = f" It gave: {', '.join(parts)}." if len(by_run) > 1 else ""
            notes.append(self._saved["runs"][number - 1] + covered)
        notes += [f"Failed when last tried: {part} ({reason})." for part, reason in self.failed.items()]
        return "\n\n".join([markdown(columns, rows, f"At {self._saved['size']:,} trajectories"), *notes])
