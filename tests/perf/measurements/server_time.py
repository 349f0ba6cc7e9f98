"""The wait, over loopback HTTP, for the requests that save a label and bring the next trajectory."""

from tests.perf.browser import sign_in
from tests.perf.client import Client
from tests.perf.measurements.labels import check_stored, labels_to_give
from tests.perf.table import Row

_ANNOTATOR = "http"


def measure(product, browser, options):
    cookies = sign_in(browser, product, _ANNOTATOR)
    given, samples = labels_to_give(options.samples), []
    for index, value in enumerate(given):
        client = Client(product.url, cookies)
        product.save_and_next(client, _ANNOTATOR, index, value)
        samples.append(client.seconds)
    check_stored(product, _ANNOTATOR, given)
    return {Row("Server time, save + next", "ms"): samples}
