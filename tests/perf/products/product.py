"""What a measurement may ask of a product."""

import time
from abc import ABC, abstractmethod
from typing import NamedTuple

ANNOTATORS = ("browser", "http", "newcomer")  # three labels per item; each measurement has its own queue
PASSWORD = "only-for-the-benchmark"
PAGE_ROWS, HITS = 50, 30  # as on Harness Lab's pages


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


class Product(ABC):
    """Every annotator's queue holds the whole run in the file's order, so all products show the same trajectories.

    Beyond the methods here, a product has those that its `measurements` call:

        server, first-load  save_and_next(client, annotator, index, value): the requests that its review page makes
        list                list_page(client, number): the cases on one page of a filtered list
        search              index_transcripts(): the seconds that took; search(client, word): the cases found
        export              export(file): its Cost; count_exported(file)
        storage             stored_bytes(): by "database", "originals" and "search index"
        jobs                job_seconds(): by kind of job
    """

    name: str
    measurements: tuple[str, ...]
    shown: str  # a JavaScript function: what identifies the trajectory on screen, or nothing while none is laid out
    url = pid = None  # once it is running

    def __init__(self, run, folder):
        self.run, self.folder = run, folder

    @abstractmethod
    def install(self):
        """Untimed work, which is kept for the next run."""

    @abstractmethod
    def load(self):
        """Starts the product and makes the run ready to review. Returns the Cost of taking the run in."""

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
    def stored_labels(self, annotator):
        """Pairs of case and value, read from the product's database or files."""

    def lead_cookies(self, browser):
        """For lists and search, unless those take a key."""
        return ()

    def settle(self):
        """Lets the work that follows a start or an import end."""
        time.sleep(3)
