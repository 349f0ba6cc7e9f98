"""Stands in for LiveMCPBench's `evaluator.llm_as_judge_baseline`. It leaves out the task "outage"."""

import argparse
import json
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--trajectory_path", type=Path)
parser.add_argument("--output_dir", type=Path)
parser.add_argument("--model_name")
parser.add_argument("--auto_key_points", action="store_true")
options = parser.parse_args()
judged = [
    {"task_id": entry["task_id"], "question": entry["Question"], "judge": "", "judge_reason": "Read it."}
    | {"reward": int("good" in entry["response"]), "response": entry["response"], "messages": entry["messages"]}
    for entry in json.loads(options.trajectory_path.read_text())
    if entry["Annotator Metadata"]["Steps"] and entry["task_id"] != "outage"
]
folder = options.output_dir / options.model_name.replace("/", "_")
folder.mkdir()
(folder / options.trajectory_path.name).write_text(json.dumps(judged))
