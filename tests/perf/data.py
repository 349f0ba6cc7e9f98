"""The one LiveMCPBench file that every product is given, and its plain form for those that cannot read it."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.corpus import CORPUS

REAL_SIZE = 95
_JUDGED = CORPUS / "livemcpbench/sonnet-4/evaluator/output/deepseek_deepseek-chat-v3-0324"
_SCALE = CORPUS.parent / "tools/scale-corpus"


@dataclass(frozen=True)
class Run:
    file: Path
    dialogues: Path  # JSON Lines of id, question and conversation
    cases: list[str]  # in the file's order


def run_of(size, folder):
    file = next(_JUDGED.glob("*.json"), None)
    if not file:
        sys.exit(f"There is no LiveMCPBench run in {_JUDGED}; set HARNESSLAB_CORPUS.")
    if size != REAL_SIZE:
        file = folder / "scaled.json"
        subprocess.run([sys.executable, _SCALE, str(size), file], check=True)
    run = Run(file, folder / "dialogues.jsonl", [])
    with run.dialogues.open("w", encoding="utf-8") as out:
        for entry in _entries(file, one_per_line=size != REAL_SIZE):
            run.cases.append(entry["task_id"])
            dialogue = {"id": entry["task_id"], "question": entry["question"], "conversation": list(_turns(entry))}
            print(json.dumps(dialogue, ensure_ascii=False), file=out)
    assert len(set(run.cases)) == size
    return run


def _entries(file, one_per_line):
    with file.open("rb") as source:
        if one_per_line:
            yield from (json.loads(line.rstrip(b",\n")) for line in source if line.startswith(b"{"))
        else:
            yield from json.load(source)


def _turns(entry):
    speakers = {"system": "System", "user": "User", "assistant": "Agent (Thought)", "tool": "Environment"}
    for message in entry["messages"]:
        if message.get("content"):
            yield {"speaker": speakers[message["role"]], "text": message["content"]}
        for call in message.get("tool_calls") or []:
            yield {"speaker": "Agent (Action)", "text": "{name}({arguments})".format_map(call["function"])}
