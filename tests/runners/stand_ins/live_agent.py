"""Stands in for LiveMCPBench's `baseline.run_conversation`: one request for each task, and no tools."""

import argparse
import json
import os
from pathlib import Path
from urllib.request import Request, urlopen

parser = argparse.ArgumentParser()
parser.add_argument("--input_path", type=Path)
parser.add_argument("--output_path", type=Path)
options = parser.parse_args()
done = []
for task in json.loads(options.input_path.read_text()):
    if task["task_id"] != "crash":  # the real one leaves out a task that throws
        messages = [{"role": "user", "content": task["Question"]}]
        body = json.dumps({"model": os.environ["MODEL"], "messages": messages}).encode()
        headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
        reply = json.load(urlopen(Request(f"{os.environ['BASE_URL']}/chat/completions", body, headers)))
        said = reply["choices"][0]["message"]
        done.append(task | {"response": said["content"], "messages": [*messages, said]})
options.output_path.write_text(json.dumps(done))
