"""The dataset of the BFCL install that the operator configured."""

import subprocess
from pathlib import Path

from benchmarks.formats import find_files
from benchmarks.formats.bfcl.files import BfclFile, among
from benchmarks.formats.bfcl.pairing import dataset_among
from harnesslab.config import load_config

# Importing the package would take seconds and load its .env file.
_FIND_PACKAGE = "import importlib.util as u; print(u.find_spec('bfcl_eval').submodule_search_locations[0])"
_PATIENCE = 30


def installed_dataset(skipped: list[str]) -> list[BfclFile]:
    """An install that cannot be used is reported in `skipped`, since results import without it."""
    harness = load_config().harnesses.get("bfcl")
    if harness is None:
        return []
    try:
        answer = subprocess.run(
            [harness.python, "-I", "-c", _FIND_PACKAGE], capture_output=True, text=True, timeout=_PATIENCE, check=True
        )
        folder = Path(answer.stdout.strip(), "data")
        if folder.is_absolute() and folder.is_dir():
            return dataset_among(among(find_files([folder])))
    except (OSError, subprocess.SubprocessError):
        pass
    skipped.append(f"the configured BFCL install: {harness.python} finds no bfcl_eval package with a data folder.")
    return []
