"""Keeps this release's stored data for later ones to open: `python -m tests.custody.keep NAME`."""

import sys
import tempfile
from pathlib import Path

from tests.site import Site

STORED = Path(__file__).parent / "stored"
_FILL = "import json; from tests.custody.support import *; fill_site(); print(json.dumps(facts(), indent=1))"

if __name__ == "__main__":
    (folder := STORED / sys.argv[1]).mkdir()
    with tempfile.TemporaryDirectory() as home, Site(home) as site:
        (folder / "facts.json").write_text(site.python(_FILL) + "\n")
        site.run("backup", folder / "backup.zip")
        site.run("export", "--output", folder / "export.jsonl")
