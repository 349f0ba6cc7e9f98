"""Tests that need the real harnesses. They are collected only when HARNESSLAB_TEST_HARNESSES names a config file."""

import os

import pytest

CONFIG = os.environ.get("HARNESSLAB_TEST_HARNESSES", "")
collect_ignore_glob = [] if CONFIG else ["*"]


@pytest.fixture(scope="module", autouse=True)
def harness_config():
    if not CONFIG:
        pytest.skip("set HARNESSLAB_TEST_HARNESSES to a config file that names the harnesses")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESSLAB_CONFIG", CONFIG)
        yield CONFIG
