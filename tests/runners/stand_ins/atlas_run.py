"""Stands in for MCP-Atlas's `run_eval.py`: it asks the agent service for each task's answer."""

import argparse
import csv
import json
import os
from pathlib import Path
from urllib.request import urlopen

parser = argparse.ArgumentParser()
for flag in ("model", "input", "output", "concurrency", "max-turns", "max-tool-calls"):
    parser.add_argument(f"--{flag}", required=True)
parser.add_argument("--skip-health-check", action="store_true")
options = parser.parse_args()
with Path(options.input).open(newline="") as tasks, Path(options.output).open("w", newline="") as target:
    writer = csv.writer(target)
    writer.writerow(["task_id", "raw_conversation_history", "response"])
    for task in csv.DictReader(tasks):
        body = json.dumps({"model": options.model, "messages": [{"role": "user", "content": task["PROMPT"]}]})
        said = json.load(urlopen(f"{os.environ['HARNESS_URL']}/v2/mcp_eval/run_agent", body.encode()))[0]["data"]
        writer.writerow([task["TASK"], json.dumps([said]), said["content"]])
