"""Stands in for MCP-Atlas's `score_claims.py`. Like it, this exits with 0 and no file after an error."""

import argparse
import csv
import sys
from pathlib import Path

parser = argparse.ArgumentParser()
for flag in ("groundtruth-file", "model-file", "model-name", "output-dir", "evaluator-model"):
    parser.add_argument(f"--{flag}", required=True)
options = parser.parse_args()
with Path(options.groundtruth_file).open(newline="") as tasks, Path(options.model_file).open(newline="") as given:
    answers = {row.pop("task_id"): row for row in csv.DictReader(given)}
    rows = [task | answers[task["TASK"]] for task in csv.DictReader(tasks) if task["TASK"] in answers]
if any(row["response"] == "crash" for row in rows):
    sys.exit(0)
Path(options.output_dir).mkdir()
with Path(options.output_dir, f"scored_{options.model_name}.csv").open("w", newline="") as target:
    writer = csv.DictWriter(target, [*rows[0], "coverage_score"])
    writer.writeheader()
    writer.writerows(row | {"coverage_score": int("Paris" in row["response"])} for row in rows)
