"""Servers for the tests. Each starts only when a test first asks for it."""

import shutil
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.conf import settings

from harnesslab.local.home import Home
from harnesslab.local.postgres import Postgres

pytest.register_assert_rewrite("tests.site")
from tests.site import Site  # noqa: E402

pytest_plugins = ["tests.skips"]


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django runs this just before it creates the test database."""
    home = Home(settings.HOME)
    home.prepare()
    with Postgres(home, disposable=True).in_use() if settings.PRIVATE_DATABASE else nullcontext():
        yield


@pytest.fixture
def scratch():
    """Like `tmp_path`, but removed at once: a data folder is too large to keep."""
    with tempfile.TemporaryDirectory(prefix="harnesslab-") as folder:
        yield Path(folder).resolve()


@pytest.fixture(scope="session")
def migrated_home():
    with tempfile.TemporaryDirectory(prefix="harnesslab-") as folder:
        with Site(folder) as site:
            site.run("migrate", "--skip-checks")
        yield folder


@pytest.fixture
def site(migrated_home, scratch):
    """An empty, migrated site that is not yet serving. All that it starts is stopped afterwards."""
    with Site(shutil.copytree(migrated_home, scratch / "home")) as site:
        yield site
