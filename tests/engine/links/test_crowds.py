"""Where a search is cut short to stay linear, it keeps the clear repairs and reports nothing false."""

from docsreview.engine.documents import Document
from docsreview.engine.links import resolver
from docsreview.engine.links.extraction import page_of


def test_among_hundreds_of_namesakes_the_one_in_a_folder_of_the_same_name_is_offered(checkout):
    pages = {f"parts/part{n}/index.md": "" for n in range(300)}
    checkout.write({**pages, "README.md": "[a](old/part7/index.md) [b](Parts/part8/INDEX.md) [c](gone/index.md)"})
    assert [fix for _, fix in checkout.fixes("link")] == ["parts/part7/index.md", "parts/part8/index.md", None]


def test_a_link_that_works_only_under_the_last_of_many_includers_is_not_reported(checkout):
    count = resolver._MOST_READINGS + 1
    pages = {f"docs/{n:03}/page.rst": ".. include:: ../shared.rst\n" for n in range(count)}
    site = {"docs/conf.py": 'project = "a"', "docs/index.rst": "", "docs/shared.rst": ".. image:: a.png\n"}
    assert checkout.write({**pages, **site, f"docs/{count - 1}/a.png": ""}).fixes("link") == []


def test_links_that_the_settings_silence_do_not_count_against_a_files_limit(checkout, monkeypatch):
    monkeypatch.setattr("docsreview.engine.limits.MOST_FINDINGS_IN_A_FILE", 2)
    page = "[a](api/a.md) [b](api/b.md) [c](api/c.md) Keep them seperate."
    for settings in ('ignore-urls = ["api/"]', 'disable-under = ["broken-link: a.md"]', 'disable = ["broken-link"]'):
        assert checkout.write({"a.md": page, ".docsreview.toml": settings}).fixes() == [("seperate", "separate")]


def test_the_entries_of_a_toctree_that_never_closes_are_read_once():
    page = page_of(Document("a.md", "a ```{toctree}\n" * 100, "own"))
    assert len(page.links) == 99
