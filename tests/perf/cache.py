"""What is slow to make and untimed is kept between runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "harnesslab-bench"


def cached(name, recipe, build):
    """The folder that `build` fills. It is built again if that was interrupted or the text of `recipe` has changed."""
    folder = CACHE / name
    stamp = folder / "installed.txt"
    if not stamp.exists() or stamp.read_text() != recipe:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        stamp.write_text(recipe)
    return folder


def peer_venv(name, *requirements):
    """Installs a peer into a venv of its own, and returns that venv's bin folder."""

    def install(venv):
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--python", sys.executable, venv], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", venv, *requirements], check=True)

    return cached(name, "\n".join(requirements), install) / "bin"
