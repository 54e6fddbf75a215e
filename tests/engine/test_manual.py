from docsreview.engine.manual import manual_pages
from tests.support.tools import ROOT


def test_the_rules_pages_are_those_that_their_files_give():
    """When this fails, run: python -m docsreview.engine.manual docs/rules"""
    assert {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs/rules").iterdir()} == manual_pages()
