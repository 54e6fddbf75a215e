import runpy

from docsreview.engine.manual import manual_pages
from docsreview.engine.rules import RULES
from tests.support.tools import ROOT


def test_the_rules_pages_are_those_that_their_files_give():
    """When this fails, run: python -m docsreview.engine.manual docs/rules"""
    assert {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs/rules").iterdir()} == manual_pages()


def test_the_rule_that_the_manual_shows_works_as_it_stands(checkout, tmp_path, monkeypatch):
    source = (ROOT / "docs/extending.md").read_text(encoding="utf-8").split("```")[1].removeprefix("python\n")
    (tmp_path / "unfinished_text.py").write_text(source)
    rule = runpy.run_path(tmp_path / "unfinished_text.py")["RULE"]
    monkeypatch.setitem(RULES, rule.name, rule)
    checkout.commit({"a.md": "# Tea\n\nLorem ipsum.\n\n```\nLorem\n```\n", "b.py": "x = 1  # Lorem ipsum\n"})
    found = [(each.path, each.line, each.column) for each in checkout.findings() if each.rule == "unfinished-text"]
    assert found == [("a.md", 3, 1), ("b.py", 1, 10)]
