"""Times `harnesslab import` on a large input of each format: python -m tests.perf.formats [MEGABYTES]"""

import json
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from tests.corpus import CORPUS
from tests.perf.inputs import bfcl, chat, inspect_log, mcp_atlas
from tests.site import Site

INPUTS = {"BFCL": bfcl, "Inspect": inspect_log, "MCP-Atlas": mcp_atlas, "Chat logs": chat}


def json_rate():
    text = next((CORPUS / "tau2/retail-toolorchestra-114").rglob("*.json")).read_text()
    began = time.perf_counter()
    for _ in range(10):
        json.loads(text)
    return 10 * len(text) / 1e6 / (time.perf_counter() - began)


def unpacked_megabytes(path):
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    sizes = (
        sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        if file.suffix == ".eval"
        else file.stat().st_size
        for file in files
    )
    return sum(sizes) / 1e6


def main(megabytes=150):
    print("| Format | MB | Seconds | MB a second | Trajectories a second |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "home") as site:
        site.run("migrate")
        for name, generator in INPUTS.items():
            (Path(folder) / name).mkdir()
            path = generator.write(Path(folder) / name, int(megabytes))
            began = time.perf_counter()
            count = sum(run["trajectories"] for run in site.json("import", path)["runs"])
            seconds, size = time.perf_counter() - began, unpacked_megabytes(path)
            print(
                f"| {name} | {size:.0f} | {seconds:.1f} | {size / seconds:.0f} | {count / seconds:,.0f} |", flush=True
            )
    print(f"\n`json.loads` reads a τ² file at {json_rate():.0f} MB a second.")


if __name__ == "__main__":
    main(*sys.argv[1:])
