"""Real runs published by others, kept outside the project."""

import os
from pathlib import Path

import pytest

CORPUS = Path(os.environ.get("HARNESSLAB_CORPUS", Path(__file__).resolve().parents[2] / "shared" / "corpus"))


def corpus(relative: str) -> Path:
    if not CORPUS.is_dir():
        pytest.skip(f"no corpus at {CORPUS}; set HARNESSLAB_CORPUS")
    return CORPUS / relative
