import os

import pytest

pytest_plugins = [
    "tests.net.web",
    "tests.support.app",
    "tests.support.browser",
    "tests.support.gitea",
    "tests.support.github",
    "tests.support.server",
    "tests.support.compose",
]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs everything, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[-1]}"
    return report
