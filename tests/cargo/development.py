"""The development set: each answer gives a right trace and one with a contradiction."""

import json
import re
from pathlib import Path

_SLOT = re.compile(r"\{(\w+):(.*?)~(.*?)\}")


def development_set():
    golden, bench, uncovered, covered = [], [], [], []
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        cells = line[2:].split(" | ")
        if line[0] == "G":
            golden.append(dict(zip(("id", "question", "reference"), cells, strict=True)))
        elif line[0] == "U":
            uncovered += [{"id": question, "question": question} for question in cells]
        elif line[0] == "C":
            covered += [{"question": question, "golden_id": cells[0]} for question in cells[1:]]
        elif line[0] == "T":
            case = {"question": cells[0], "context": json.loads(cells[1]), "golden_id": golden[-1]["id"]}
            right = {"answer": _SLOT.sub(r"\2", cells[2]), "family": "transfer", "kind": "", "truth": "pass"}
            wrong = {"answer": _SLOT.sub(r"\3", cells[2]), "family": "contradiction", "truth": "fail"}
            for item in (right, wrong | {"kind": _SLOT.search(cells[2])[1]}):
                bench.append({"id": f"t{len(bench)}"} | case | item)
    return {"golden": golden, "bench": bench, "uncovered": uncovered, "covered": covered}


def write_files(folder):
    paths = {}
    for name, records in development_set().items():
        paths[name] = folder / f"{name}.jsonl"
        paths[name].write_text("".join(json.dumps(record) + "\n" for record in records))
    return paths
