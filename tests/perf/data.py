"""The one LiveMCPBench file that every product is given, and its plain form for those that cannot read it."""

import hashlib
import inspect
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.corpus import CORPUS
from tests.perf.cache import cached

REAL_SIZE = 95
_JUDGED = CORPUS / "livemcpbench/sonnet-4/evaluator/output/deepseek_deepseek-chat-v3-0324"
_SCALE = CORPUS.parent / "tools/scale-corpus"


@dataclass(frozen=True)
class Run:
    file: Path
    dialogues: Path  # JSON Lines of id, question and conversation
    cases: list[str]  # in the file's order


def run_of(size, folder=None):
    """Made in `folder`, or else kept in the cache."""
    real = next(_JUDGED.glob("*.json"), None)
    if not real:
        sys.exit(f"There is no LiveMCPBench run in {_JUDGED}; set HARNESSLAB_CORPUS.")

    def file_in(folder):
        return real if size == REAL_SIZE else folder / "scaled.json"

    def build(folder):
        if size != REAL_SIZE:
            subprocess.run([sys.executable, _SCALE, str(size), file_in(folder)], check=True)
        _convert(_entries(file_in(folder), one_per_line=size != REAL_SIZE), folder)

    makers = [real.read_bytes(), b"" if size == REAL_SIZE else _SCALE.read_bytes()]
    makers += [inspect.getsource(function).encode() for function in (_convert, _turns)]
    if folder:
        build(folder)
    else:
        folder = cached(f"data-{size}", hashlib.sha256(b"".join(makers)).hexdigest(), build)
    run = Run(file_in(folder), folder / "dialogues.jsonl", json.loads((folder / "cases.json").read_text()))
    assert len(set(run.cases)) == size
    return run


def word_only_in(case):
    """The word that scale-corpus puts into each message of a copy."""
    return "salt" + hashlib.sha256(case.encode()).hexdigest()[:12]


def _convert(entries, folder):
    cases = []
    with (folder / "dialogues.jsonl").open("w", encoding="utf-8") as out:
        for entry in entries:
            cases.append(entry["task_id"])
            dialogue = {"id": entry["task_id"], "question": entry["question"], "conversation": list(_turns(entry))}
            print(json.dumps(dialogue, ensure_ascii=False), file=out)
    (folder / "cases.json").write_text(json.dumps(cases))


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
