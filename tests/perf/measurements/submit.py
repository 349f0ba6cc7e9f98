"""From the key press or click that submits to the first frame with the next trajectory laid out.

Every product measured here waits for the server to confirm the save before it moves on. What a product does
during the reading pause, such as fetching ahead, is not counted; the server-time row counts it.
"""

from tests.perf.browser import sign_in, stopwatch_reading, timed_page
from tests.perf.measurements.labels import check_stored, labels_to_give
from tests.perf.table import Row

_ANNOTATOR = "browser"


def measure(product, browser, options):
    given, samples = labels_to_give(options.samples), []
    with timed_page(browser, product, sign_in(browser, product, _ANNOTATOR)) as page:
        page.goto(product.review_path(_ANNOTATOR, 0))
        stopwatch_reading(page)
        for value in given:
            submit = product.choose(page, value)
            page.evaluate("stopwatch.arm()")
            page.wait_for_timeout(options.pause * 1000)
            submit()
            samples.append(stopwatch_reading(page))
        if options.screenshots:
            page.screenshot(path=options.screenshots / f"{product.name}.png")
    check_stored(product, _ANNOTATOR, given)
    return {Row("Submit to next trajectory laid out, save confirmed", "ms"): samples}
