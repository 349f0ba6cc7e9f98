"""In CI a skipped test fails the run, so that a missing browser or corpus cannot pass unseen."""

import os

import pytest


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not os.environ.get("CI") or not reporter:
        return
    skipped = [report for report in reporter.stats.get("skipped", []) if "may_skip" not in report.keywords]
    if skipped:
        reporter.write_line(f"\n{len(skipped)} skipped without the may_skip mark, which CI counts as failure", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
