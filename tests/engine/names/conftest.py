from textwrap import dedent

import pytest


@pytest.fixture
def found(checkout):
    """Commits the files, and gives the identifier findings."""

    def found(files):
        checkout.commit({path: text and dedent(text) for path, text in files.items()})
        report = checkout.report(extra_settings='disable = ["typo", "link"]')
        assert report.skipped == []
        return report.findings

    return found


@pytest.fixture
def fixes(found):
    return lambda files: [(finding.text, finding.fix) for finding in found(files)]
