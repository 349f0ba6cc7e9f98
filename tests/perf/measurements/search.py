"""The wait over loopback HTTP for the first hits in whole transcripts, with their snippets.

Potato ranks its hits and answers in JSON. Harness Lab lists the newest first, in a whole HTML page.
"""

from itertools import cycle, islice

from tests.perf.client import Client
from tests.perf.data import REAL_SIZE, word_only_in
from tests.perf.products.product import HITS
from tests.perf.table import Row

_COMMON = ("file", "search", "data", "content", "create")


def measure(product, browser, options):
    indexing = product.index_transcripts()
    cookies, cases = product.lead_cookies(browser), product.run.cases

    def timed(word, is_right):
        client = Client(product.url, cookies)
        found = product.search(client, word)
        assert is_right(found), f"{word} found {found}"
        return client.seconds

    words = islice(cycle(_COMMON), len(_COMMON) + options.requests)  # the first round warms up
    common = [timed(word, lambda found: len(set(found)) == HITS) for word in words][len(_COMMON) :]
    rows = {Row(f"Search, top {HITS}, common word", "ms"): common}
    if len(cases) != REAL_SIZE:  # only a copy has a word of its own
        spread = cases[:: max(1, len(cases) // options.requests)][: options.requests]
        rows[Row("Search, rare word", "ms")] = [timed(word_only_in(case), [case].__eq__) for case in spread]
    return rows | {Row("Search, time to index", "s"): [indexing]}
