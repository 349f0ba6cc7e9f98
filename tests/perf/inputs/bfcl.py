"""The corpus's logged multi-turn BFCL run, repeated under new ids with its scores and dataset rows."""

import json
import math
import shutil
from pathlib import Path

from tests.corpus import corpus


def write(folder: Path, megabytes: float, run="v3-xlam-2-8b-fc", category="multi_turn_base") -> Path:
    """The result file alone has that size. Another run and category of the corpus give small records."""
    source, dataset = corpus(f"bfcl/{run}"), corpus("bfcl/dataset-bfcl-eval-2026.3.23")
    results, score = (next(source.rglob(f"BFCL_v?_{category}_{half}.json")) for half in ("result", "score"))
    copies = math.ceil(megabytes * 1e6 / results.stat().st_size)
    root, name = folder / "bfcl", f"BFCL_v4_{category}"
    _repeat(results, root / f"result/model/{name}_result.json", copies)
    _repeat(score, root / f"score/model/{name}_score.json", copies)
    for inner in f"{name}.json", f"possible_answer/{name}.json":
        _repeat(dataset / inner, root / "data" / inner, copies)
    shutil.copytree(dataset / "multi_turn_func_doc", root / "data/multi_turn_func_doc", copy_function=shutil.copyfile)
    return root


def _repeat(source: Path, target: Path, copies: int) -> None:
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("w", encoding="utf-8") as out:
        if "total_count" in rows[0]:
            header = rows.pop(0)
            print(
                json.dumps(header | {key: header[key] * copies for key in ("correct_count", "total_count")}), file=out
            )
        for copy in range(copies):
            out.writelines(json.dumps(row | {"id": f"{row['id']}-{copy}"}) + "\n" for row in rows)
