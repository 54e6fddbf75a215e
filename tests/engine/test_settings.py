import pytest

from docsreview.engine.findings import CheckError

PAGES = {"docs/a.md": "Keep them seperate.\n", "notes/b.md": "You recieve the the mail.\n"}
ALL = ["seperate", "recieve", "the the"]


def found(checkout, files, **options):
    return [finding.text for finding in checkout.write({**PAGES, **files}).report(**options).findings]


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        (".docsreview.toml", "", ALL),
        (".docsreview.toml", 'exclude = ["notes/"]', ["seperate"]),
        (".docsreview.toml", 'exclude = ["*.md", "!docs/*"]', ["seperate"]),
        (".docsreview.toml", 'words = ["Seperate"]', ["recieve", "the the"]),
        (".docsreview.toml", 'disable = ["doubled-word"]', ["seperate", "recieve"]),
        (".docsreview.toml", 'disable = ["typo"]', []),
        ("pyproject.toml", '[project]\nname = "a"\n[tool.docsreview]\nwords = ["recieve"]', ["seperate", "the the"]),
        ("pyproject.toml", "this is not TOML, and is none of our business", ALL),
        (".gitattributes", "notes/** linguist-generated", ["seperate"]),
        (".gitattributes", "*.md linguist-vendored=true\ndocs/a.md -linguist-vendored", ["seperate"]),
        ("notes/.gitattributes", "*.md text linguist-vendored", ["seperate"]),
        (".codespellrc", "[codespell]\nignore-words-list = seperate, other\nskip = ./notes", []),
        ("setup.cfg", "[codespell]\nskip = *.svg,b.md", ["seperate"]),
        ("pyproject.toml", '[tool.codespell]\nignore-words-list = ["recieve"]', ["seperate", "the the"]),
        (
            ".pre-commit-config.yaml",
            "repos:\n- hooks:\n  - id: codespell\n    args: [-L, 'seperate,recieve', --skip=x]",
            ["the the"],
        ),
        ("_typos.toml", '[default.extend-words]\nseperate = "seperate"\n[files]\nextend-exclude = ["notes"]', []),
        ("cspell.json", '{ // Ours\n "words": ["Seperate",], "ignorePaths": ["notes/**"] }', []),
        (".cspell.yaml", "ignoreWords:\n  - recieve", ["seperate", "the the"]),
        ("docs/spelling_wordlist.txt", "seperate\n", ["recieve", "the the"]),
        ("cspell.json", "{ broken", ALL),
    ],
)
def test_a_repositorys_configuration_is_honoured(checkout, path, text, left):
    assert found(checkout, {path: text}) == left


def test_word_lists_that_other_tools_point_to_are_read(checkout):
    files = {
        ".codespellrc": "[codespell]\nignore-words = ./ci/one.txt",
        "ci/one.txt": "# Ours\r\nseperate \r\n",
        "cspell.json": '{"dictionaryDefinitions": [{"name": "ours", "path": "./ci/two.txt"}]}',
        "ci/two.txt": "recieve\n",
    }
    assert found(checkout, files) == ["the the"]


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbfwords = ["recieve"]\r\nexclude = ["docs"]\r\n',
        'words = ["recieve", "café"]\nexclude = ["docs"]'.encode("utf-16"),
        'words = ["recieve", "café"]\nexclude = ["docs"]'.encode("cp1252"),
        b'\n\n  Words = [" RECIEVE ", ""]  \nEXCLUDE = "./docs/ "\n',
        b"words = 'other, recieve'\nexclude = ['docs\\a.md']",
        b'[tool.docsreview]\nwords = ["recieve"]\nexclude = ["docs"]\nignore_urls = []',
    ],
)
def test_settings_mean_the_same_however_they_were_typed(checkout, content):
    assert found(checkout, {".docsreview.toml": content}) == ["the the"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('words = ["a"]\nexlude = ["b"]', "line 2: there is no setting 'exlude'. Did you mean 'exclude'?"),
        ('\n\nwords = ["a" "b"]', "line 3: not valid TOML: Unclosed array"),
        ('words = ["a",\n', "line 1: not valid TOML"),
        ("# words\nwords = 3", "line 2: words must be a list of strings"),
        ('disable = [\n  "mispelling",\n]', "line 2: there is no rule 'mispelling'. Did you mean 'misspelling'?"),
        ('exclude = ["!"]', "line 1: '!' is not a valid pattern"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_cause(checkout, text, message):
    with pytest.raises(CheckError) as raised:
        found(checkout, {".docsreview.toml": text})
    assert str(raised.value).startswith(f".docsreview.toml, {message}")


@pytest.mark.parametrize("pattern", ["*a" * 20 + "b", "**/a/" * 15 + "b", "[z-a]", "[[:bad:]", "caf\udce9"])
def test_an_odd_or_explosive_pattern_neither_stalls_nor_stops_the_check(checkout, pattern):
    path = "a/" * 30 + "a" * 60 + ".md"
    files = {
        path: "An unkown word.",
        ".gitattributes": f"{pattern} linguist-generated".encode(errors="surrogateescape"),
    }
    assert found(checkout, files) == ["unkown", *ALL]


def test_an_admins_settings_add_to_the_repositorys(checkout):
    files = {".docsreview.toml": 'words = ["recieve"]'}
    assert found(checkout, files, extra_settings='words = ["seperate"]') == ["the the"]


def test_include_brings_back_a_folder_that_is_left_out_by_default(checkout):
    files = {"vendor/c.md": "An unkown word.\n", ".docsreview.toml": 'include = ["vendor"]'}
    assert found(checkout, files) == [*ALL, "unkown"]


def test_an_ignored_address_is_not_reported(checkout):
    files = {"a.md": "[One](api/one.md) and [two](two.md)", ".docsreview.toml": 'ignore-urls = ["api/*"]'}
    assert checkout.write(files).fixes("link") == [("two.md", None)]


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        (["# We recieve it. docsreview: ignore", "# An unkown word."], ["unkown"]),
        (["# DocsReview:ignore-next-line as it is quoted", "# We recieve it.", "# An unkown word."], ["unkown"]),
        (["# We recieve the the mail. docsreview: ignore doubled-word"], ["recieve"]),
        (["# docsreview: off", "# We recieve it.", "# docsreview: on", "# An unkown word."], ["unkown"]),
        (["# We recieve it.", "# docsreview: ignore-file"], []),
        (["# We recieve an unkown word.  # codespell:ignore recieve"], ["unkown"]),
        (["# We recieve an unkown word.  # codespell:ignore"], []),
        (["# cspell:ignore recieve", "# We recieve an unkown word."], ["unkown"]),
        (["# cSpell:disable-next-line", "# We recieve it.", "# An unkown word."], ["unkown"]),
        (["# spellchecker:off", "# We recieve it.", "# spellchecker:on", "# An unkown word."], ["unkown"]),
        (["# We recieve it.  # typos: ignore", "# An unkown word."], ["unkown"]),
    ],
)
def test_an_inline_marker_silences_its_place(checkout, lines, left):
    assert [text for text, _ in checkout.write({"a.py": "\n".join(lines)}).fixes()] == left
