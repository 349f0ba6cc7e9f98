"""Opening the review page, signed in, with an empty cache, on another trajectory each time.

Time runs from the navigation to the first frame with the trajectory laid out. Bytes are all that is received,
with headers and as compressed, until the network is idle, so they include what is fetched ahead.
"""

from tests.perf.browser import sign_in, stopwatch_reading, timed_page
from tests.perf.client import Client
from tests.perf.measurements.labels import check_stored, labels_to_give
from tests.perf.table import Row

_ANNOTATOR = "newcomer"


def measure(product, browser, options):
    cookies = sign_in(browser, product, _ANNOTATOR)
    given, times, sizes = labels_to_give(options.loads), [], []
    for index, value in enumerate(given):
        with timed_page(browser, product, cookies) as page:
            seconds, size = _load(page, product.review_path(_ANNOTATOR, index))
        times.append(seconds)
        sizes.append(size)
        product.save_and_next(Client(product.url, cookies), _ANNOTATOR, index, value)
    check_stored(product, _ANNOTATOR, given)
    return {Row("First load of the review page", "ms"): times, Row("First load, bytes received", "KB"): sizes}


def _load(page, path):
    received = []
    devtools = page.context.new_cdp_session(page)
    devtools.on("Network.loadingFinished", lambda event: received.append(event["encodedDataLength"]))
    devtools.send("Network.enable")
    page.wait_for_timeout(500)  # the new tab's own start is not the product's
    page.goto(path, wait_until="networkidle")
    return stopwatch_reading(page), sum(received)
