"""The wait over loopback HTTP for a page of a filtered list: Harness Lab's whole HTML page, and a peer's JSON.

Each filter keeps most of the run: the trajectories that passed in Harness Lab, and those that lack labels in a peer.
"""

from tests.perf.client import Client
from tests.perf.products.product import PAGE_ROWS
from tests.perf.table import Row

_WARM_UP = 2


def measure(product, browser, options):
    cookies = product.lead_cookies(browser)
    pages = {"first page": 1, "page halfway through the run": max(2, len(product.run.cases) // 2 // PAGE_ROWS)}
    rows, listed = {}, set()
    for title, number in pages.items():
        samples = []
        for _ in range(_WARM_UP + options.requests):
            client = Client(product.url, cookies)
            cases = product.list_page(client, number)
            samples.append(client.seconds)
        assert len(cases) == PAGE_ROWS or (cases and len(product.run.cases) < 4 * PAGE_ROWS), cases
        assert listed.isdisjoint(cases), "two pages hold the same case"
        listed.update(cases)
        rows[Row(f"Filtered list of {PAGE_ROWS}, {title}", "ms")] = samples[_WARM_UP:]
    return rows
