"""In each table, a link maps to its fix, to None when it is broken without one, or to FINE."""

import pytest

from tests.checkouts import Checkout

FINE = "fine"
GUIDE = "# Guide\n\n## Backup & restore\n\n## Tuning {#speed}\n"
OWN = "https://github.com/example/project"


def assert_links(checkout, files, source, expected, form="[text]({})"):
    checkout.write({**files, source: "\n\n".join(map(form.format, expected))})
    fixes = dict(checkout.fixes("link"))
    assert {link: fixes.pop(link, FINE) for link in expected} == expected
    assert fixes == {}


def test_github(checkout):
    files = {"docs/guide.md": GUIDE, "lib/README.md": "# Parts list\n", "lib/a.py": "1\n2\n", ".gitignore": "/out/"}
    expected = {
        "guide.md#backup--restore": FINE,
        "guide.md#Backup--Restore": FINE,
        "guide.md#user-content-guide": FINE,
        "guide.md#tuning-speed": FINE,
        "/lib#parts-list": FINE,
        "../lib/a.py#L2": FINE,
        "../../../issues": FINE,
        "../out/report.pdf": FINE,
        "{{ site.url }}/a.md": FINE,
        "link-to-be-added": FINE,
        "guide.md#backup-restore": "guide.md#backup--restore",
        "../lib/#part-list": "../lib/#parts-list",
        "../lib/a.py#L3": None,
        "guide": "guide.md",
    }
    assert_links(checkout, files, "docs/start.md", expected)


def test_addresses_of_the_repository_itself(checkout):
    files = {"docs/guide.md": GUIDE, "README.md": "# Lantern\n\n## First steps\n"}
    raw = "https://raw.githubusercontent.com/example/project"
    expected = {
        f"{OWN}/blob/master/docs/guide.md#guide": FINE,
        f"{OWN}/blob/v1.0/gone.md": FINE,
        f"{OWN}/blob/main-old/gone.md": FINE,
        f"{OWN}-other/blob/main/gone.md": FINE,
        f"{OWN}#readme": FINE,
        f"{OWN}#first-step": f"{OWN}#first-steps",
        f"{OWN}/blob/master/guide.md": f"{OWN}/blob/master/docs/guide.md",
        f"{raw}/refs/heads/main/docs/Guide.md": f"{raw}/refs/heads/main/docs/guide.md",
        "https://github.com/Example/Project/tree/main/gone": None,
    }
    assert_links(checkout, files, "NOTES.md", expected)


def test_gitea(tmp_path):
    site = "https://gitea.example.org/team/project"
    expected = {
        "guide.md#speed": FINE,
        "guide.md#backup-restore": FINE,
        f"{site}/src/tag/v1/gone.md": FINE,
        f"{site}/src/branch/main/Guide.md": f"{site}/src/branch/main/guide.md",
    }
    assert_links(Checkout(tmp_path, f"{site}.git"), {"guide.md": GUIDE}, "README.md", expected)


def test_mkdocs(checkout):
    redirects = "plugins:\n  - redirects:\n      redirect_maps:\n        old.md: guide.md\n"
    files = {"mkdocs.yml": f"docs_dir: site\n{redirects}", "site/guide.md": GUIDE + "\n##Tight\n", "NEWS.md": ""}
    files["site/api.md"] = "::: lantern\n"
    expected = {
        "guide.md#speed": FINE,
        "guide.md#tight": FINE,
        "../guide/#backup-restore": FINE,
        "/old/#guide": FINE,
        "api.md#lantern.Light": FINE,
        "/old/#guides": "/old/#guide",
        "guide.md#tuning": "guide.md#speed",
        "guide/": "guide.md",
        "../NEWS.md": f"{OWN}/blob/main/NEWS.md",
    }
    assert_links(checkout, files, "site/start.md", expected)


def test_mkdocs_pages_that_the_build_copies_in(checkout):
    files = {"mkdocs.yml": "nav:\n  - guide.md\n  - plans/one.md\n", "docs/guide.md": GUIDE}
    assert_links(checkout, files, "plans/one.md", {"../guide.md": FINE, "guide.md": "../guide.md"})


def test_vitepress(checkout):
    files = {"docs/.vitepress/config.ts": "", "docs/guide/index.md": GUIDE, "docs/public/logo.png": ""}
    files |= {"docs/public/_redirects": "/old /guide/ 301\n", "package.json": '{"vitepress": "^1.5.0"}'}
    expected = {
        "/guide/#speed": FINE,
        "./guide/index.html#backup-restore": FINE,
        "/logo.png": FINE,
        "/old": FINE,
        "/guide/#Speed": "/guide/#speed",
        "/gone": None,
    }
    assert_links(checkout, files, "docs/start.md", expected)


def test_vitepress_2_makes_a_slug_of_the_fragment(checkout):
    files = {".vitepress/config.ts": "", "guide.md": GUIDE, "package.json": '{"vitepress": "2.0.0"}'}
    assert_links(checkout, files, "start.md", {"/guide#Speed": FINE})


def test_docusaurus(checkout):
    files = {"web/docusaurus.config.js": "path: '../docs', onBrokenLinks: 'warn'", "docs/01-care/guide.md": GUIDE}
    files["docs/tips.mdx"] = "---\nslug: /hints\n---\n<details>\n```\na\n\n```\n</details>\n\n## After\n"
    expected = {
        "01-care/guide.md#speed": FINE,
        "/docs/care/guide#backup--restore": FINE,
        "./hints#after": FINE,
        "/blog/anything": FINE,
        "/docs/category/care": FINE,
        "care/guide#tuning": "care/guide#speed",
        "./tips.md": "./tips.mdx",
        "./gone": None,
    }
    assert_links(checkout, files, "docs/start.md", expected)


def test_mdbook(checkout):
    files = {"book.toml": '[output.html.redirect]\n"/old.html" = "guide.html"', "src/SUMMARY.md": "[a](start.md)"}
    files["src/guide.md"] = GUIDE + "\nwick\n: A cord.\n"
    expected = {
        "guide.html#speed": FINE,
        "guide.md#wick": FINE,
        "old.html": FINE,
        "../std/index.html": FINE,
        "Guide.html": "guide.html",
    }
    assert_links(checkout, files, "src/start.md", expected)


SPHINX = {"docs/conf.py": "extensions = ['myst_parser']", "docs/index.rst": "", "docs/care/guide.md": GUIDE}


def test_sphinx_documents(checkout):
    expected = {
        "/care/guide": FINE,
        "../../../index": FINE,
        "genindex": FINE,
        "generated/lantern": FINE,
        "../care/guide.md": "/care/guide",
        "care/guide": "/care/guide",
        "gone": None,
    }
    assert_links(checkout, SPHINX, "docs/news/start.rst", expected, ":doc:`{}`")


def test_sphinx_files(checkout):
    expected = {"/images/a.png": FINE, "images/a.*": FINE, "images/a.jpg": "images/a.png"}
    assert_links(checkout, SPHINX | {"docs/images/a.png": ""}, "docs/start.rst", expected, ".. image:: {}")


def test_myst(checkout):
    files = SPHINX | {"docs/tides.rst": ".. _low-water:\n\nTides\n=====\n"}
    expected = {
        "#low-water": FINE,
        "low-water": FINE,
        "#Lantern": FINE,
        "care/guide": FINE,
        "guide.md": "care/guide.md",
    }
    assert_links(checkout, files, "docs/start.md", expected)


def test_another_generator_breaks_only_what_no_rule_resolves(checkout):
    expected = {
        "guide.html#speed": FINE,
        "../guide/#backup--restore": FINE,
        "/any/route": FINE,
        "guide.md#prices": None,
        "gone.md": None,
    }
    assert_links(checkout, {"docs/_config.yml": "", "docs/guide.md": GUIDE}, "docs/start.md", expected)


def test_pages_that_link_by_route_are_taken_for_a_site_built_elsewhere(checkout):
    files = {f"docs/{name}.md": "" for name in ("one", "two", "three")}
    assert_links(checkout, files, "docs/start.md", dict.fromkeys(["one", "two", "../three/"], FINE))


def test_an_included_page_may_link_from_where_it_is_shown(checkout):
    files = {"mkdocs.yml": "", "docs/index.md": '--8<-- "README.md"', "docs/guide.md": GUIDE}
    assert_links(checkout, files, "README.md", {"guide.md": FINE, "docs/guide.md": FINE, "gone.md": None})


def test_what_lies_behind_a_symbolic_link_is_not_judged(checkout):
    (checkout.folder / "shared").symlink_to("elsewhere")
    assert_links(checkout, {}, "README.md", {"shared/a.md": FINE})


@pytest.mark.parametrize("source", ["vendor/lib/README.md", "templates/page.md", ".github/pull_request_template.md"])
def test_vendored_pages_and_templates_are_not_judged(checkout, source):
    assert_links(checkout, {}, source, {"gone.md": FINE})


def test_a_vendored_pages_headings_still_count(checkout):
    expected = {"vendor/a.md#guide": FINE, "vendor/a.md#guides": "vendor/a.md#guide"}
    assert_links(checkout, {"vendor/a.md": GUIDE}, "README.md", expected)


def test_a_translation_may_link_to_a_page_that_only_the_original_has(checkout):
    assert_links(checkout, {"docs/en/guide.md": GUIDE}, "docs/de/start.md", {"guide.md": FINE, "gone.md": None})


def test_a_definition_that_nothing_uses_is_reported_only_with_a_sure_fix(checkout):
    expected = {"gone.md": FINE, "Guide.md": "guide.md"}
    assert_links(checkout, {"guide.md": GUIDE}, "README.md", expected, "[to {0}]: {0}")


def test_a_docstrings_link_may_count_from_the_page_that_shows_it(checkout):
    expected = {"../care/guide.md": FINE, "../care/gone.md": None}
    assert_links(checkout, {"docs/care/guide.md": GUIDE}, "lantern/light.py", expected, '"""[text]({})"""')


def test_a_page_with_blanks_to_fill_in_is_a_template(checkout):
    assert_links(checkout, {}, "README.md", dict.fromkeys(["MODEL-LINK", "LOG-LINK", "./settings.py"], FINE))
