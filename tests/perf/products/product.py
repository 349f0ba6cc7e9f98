"""What a measurement may ask of a product."""

import os
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path

ANNOTATORS = ("browser", "http", "newcomer")  # three labels per item; each measurement has its own queue
PASSWORD = "only-for-the-benchmark"
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "harnesslab-bench"


class Product(ABC):
    """Every annotator's queue holds the whole run in the file's order, so all products show the same trajectories."""

    name: str
    shown: str  # a JavaScript function: what identifies the trajectory on screen, or nothing while none is laid out
    url = None  # while it is running

    def __init__(self, run, folder):
        self.run, self.folder = run, folder

    @abstractmethod
    def install(self):
        """Untimed work that is needed once."""

    @abstractmethod
    def load(self):
        """Starts afresh with the run ready to review. Returns the seconds that taking the run in cost."""

    @abstractmethod
    def start(self):
        """Returns once the sign-in page has been served."""

    @abstractmethod
    def close(self):
        """Stops every process, keeping the data. Does nothing if none is running."""

    @abstractmethod
    def sign_in(self, page, annotator): ...

    @abstractmethod
    def review_path(self, annotator, index):
        """The review page, for an annotator who has labelled `index` trajectories."""

    @abstractmethod
    def choose(self, page, value):
        """Does all that comes before the last key press or click, and returns a function that makes that one."""

    @abstractmethod
    def save_and_next(self, client, annotator, index, value):
        """Makes the requests that the review page needs to save a label and get the next trajectory."""

    @abstractmethod
    def stored_labels(self, annotator):
        """Pairs of case and value, read from the product's database or files."""

    def settle(self):
        """Lets the workers of a product that has just started finish loading."""
        if self.url:
            time.sleep(3)


def peer_venv(name, *requirements):
    """Installs a peer into a venv of its own, once, and returns that venv's bin folder."""
    venv, wanted = _CACHE / name, "\n".join(requirements)
    stamp = venv / "installed.txt"
    if not stamp.exists() or stamp.read_text() != wanted:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", venv, *requirements], check=True)
        stamp.write_text(wanted)
    return venv / "bin"
