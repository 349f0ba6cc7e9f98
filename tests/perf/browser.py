"""Chromium, able to reach 127.0.0.1 alone, with a stopwatch in each page."""

import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

# Playwright's own request blocking turns the HTTP cache off, which would slow a product that reloads its page.
_LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
_PATIENCE = 60


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_LOOPBACK_ONLY)


def sign_in(browser, product, annotator):
    """Returns the session's cookies."""
    with browser.new_context(base_url=product.url) as context:
        context.set_default_timeout(_PATIENCE * 1000)
        product.sign_in(context.new_page(), annotator)
        return context.cookies()


@contextmanager
def timed_page(browser, product, cookies):
    """A blank page with an empty cache."""
    with browser.new_context(base_url=product.url, viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(_PATIENCE * 1000)
        context.add_cookies(cookies)
        context.add_init_script(f"({_STOPWATCH})({product.shown})")
        yield context.new_page()


def stopwatch_reading(page):
    """Asks seldom, since asking takes processor time from the page. The page keeps the time itself."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        page.wait_for_timeout(200)
        try:
            if seconds := page.evaluate("window.stopwatch?.seconds"):
                return seconds
        except Error as error:
            if "navigation" not in error.message:
                raise
    raise TimeoutError(f"No new trajectory appeared at {page.url}")
