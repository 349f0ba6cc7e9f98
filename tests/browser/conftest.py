"""Chromium against a live server. A console error, an uncaught exception or a CSP violation fails the test."""

import os
import re
import shutil
from dataclasses import dataclass, field

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.conftest import own_storage  # noqa: F401

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
LAPTOP = {"width": 1366, "height": 768}
PATIENCE_MS = 15_000
_REPORT_VIOLATIONS = """document.addEventListener("securitypolicyviolation",
    (event) => console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`))"""


@dataclass
class Console:
    errors: list = field(default_factory=list)
    allowed: list = field(default_factory=list)

    def allow(self, *patterns):
        """Errors that the test brings about on purpose, as regular expressions."""
        self.allowed += patterns

    def unexpected(self):
        return [error for error in self.errors if not any(re.search(pattern, error) for pattern in self.allowed)]


# Not for the whole session: Playwright keeps an event loop running, which would break other tests' asyncio.run.
@pytest.fixture(scope="module")
def chromium():
    names = [os.environ["HARNESSLAB_CHROMIUM"]] if os.environ.get("HARNESSLAB_CHROMIUM") else PROGRAMS
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip(f"found no {' or '.join(names)}; install Chromium, or set HARNESSLAB_CHROMIUM to its path")
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()
        connections.close_all()  # Django keeps separate ones while a loop runs


@pytest.fixture
def console():
    console = Console()
    yield console
    assert console.unexpected() == []


@pytest.fixture
def page_of(chromium, live_server, transactional_db, console):
    """`page_of(person, path)` opens a browser of their own, signed in. `None` is a stranger."""
    contexts = []

    def open_page(person, path=None, **options):
        context = chromium.new_context(**{"base_url": live_server.url, "viewport": LAPTOP} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_REPORT_VIOLATIONS)
        context.on("console", lambda message: message.type == "error" and console.errors.append(message.text))
        context.on("weberror", lambda failure: console.errors.append(f"Uncaught: {failure.error}"))
        if person:
            client = Client()
            client.force_login(person, "harnesslab.accounts.sessions.ModelBackend")
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
