"""Servers for the tests. Each starts only when a test first asks for it."""

from contextlib import nullcontext

import pytest
from django.conf import settings

from harnesslab.local.home import Home
from harnesslab.local.postgres import Postgres


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django runs this just before it creates the test database."""
    home = Home(settings.HOME)
    home.prepare()
    with Postgres(home, disposable=True).in_use() if settings.PRIVATE_DATABASE else nullcontext():
        yield
