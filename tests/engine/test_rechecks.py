"""A recheck mends what the last check left, and must come to what a first check does."""

import random

import pytest

from docsreview.engine import passes
from docsreview.engine.checker import check_tree
from docsreview.git.trees import CommitTree
from tests.trees_in_memory import TreeInMemory

# Near one another, so that whether one is real, or common, decides what is found for another.
WORDS = [
    "frobnicate",
    "frobnciate",
    "rustle",
    "rustel",
    "memtable",
    "memtbale",
    "memtabel",
    "kettle",
    "ketle",
    "kettel",
    "seperate",
    "doesnt",
    "HTML",
    "HTLM",
    "teh",
]
NAMES = ["boil_water", "boil_watter", "water_boil", "boil_waters", "pour_tea", "pour_taa", "flush_memtbale", "memtbale"]
TYPES = ["TeaKettleLid", "TeaKettelLid", "TeaPotLid", "KettleTeaLid", "Oven"]
PAGES = [f"{folder}{stem}.md" for folder in ("", "docs/", "vendor/") for stem in "abcde"]
SOURCES = [f"tea/{stem}.py" for stem in ("__init__", "oven", "pot")]
SETTINGS = ['words = ["ketle"]', 'exclude = ["docs/"]', 'disable = ["typo"]', 'disable = ["unknown-name"]', ""]


def prose(chance):
    word, name, owner, page = map(chance.choice, (WORDS, NAMES, TYPES, PAGES))
    return chance.choice(
        [
            f"Each of the {word} is written to the disk.",
            f"We keep a memtable for the kettle, and show the {word} in HTML.",
            f"Call `{name}()` before you use the `{owner}`.",
            f"Then call `{owner}.{name}()`, or :func:`tea.oven.{name}`.",
            f"See [the lid]({page}#lid) and `tea/{name}.py` for the the rest.",
        ]
    )


def content(path, chance):
    if path.endswith(".md"):
        return "\n\n".join([chance.choice(["# Lid", "# Pot"]), *(prose(chance) for _ in range(chance.randrange(6)))])
    owner, base = chance.sample(TYPES, 2)
    head = chance.choice([f"class {owner}:", f"class {owner}({base}):", f"from tea.oven import *\nclass {owner}:"])
    methods = (f'    def {name}(self):\n        """{prose(chance)}"""' for name in chance.sample(NAMES, 2))
    return "\n".join([head, *methods, ""])


def random_change(files, chance):
    change = {}
    for path in chance.sample(PAGES + SOURCES * 3, chance.choice([0, 1, 1, 2, 6])):
        action = chance.choice(["edit", "edit", "delete", "rename"]) if path in files else "edit"
        change[path] = content(path, chance) if action == "edit" else None
        if action == "rename":
            change[chance.choice(PAGES if path in PAGES else SOURCES)] = files[path]
    if chance.random() < 0.15:
        change[".docsreview.toml"] = chance.choice(SETTINGS)
    return change


def states(seed, count):
    chance = random.Random(seed)
    files, change = {}, {path: content(path, chance) for path in chance.sample(PAGES + SOURCES, 12)}
    for _ in range(count):
        files = {path: text for path, text in (files | change).items() if text is not None}
        yield files, change
        change = random_change(files, chance)


@pytest.mark.parametrize("seed", range(3))
def test_a_recheck_gives_exactly_the_findings_of_a_first_check(tmp_path, seed):
    rules = set()
    for files, _ in states(seed, 80):
        tree = TreeInMemory({path: text.encode() for path, text in files.items()})
        first = check_tree(tree, cache_folder=None)
        assert check_tree(tree, cache_folder=tmp_path) == first
        rules.update(finding.rule for finding in first.findings)
    assert rules >= {"misspelling", "unknown-name", "unresolved-reference", "broken-link", "doubled-word"}


def test_it_does_so_with_history_and_on_several_cores(checkout, tmp_path, monkeypatch):
    monkeypatch.setattr(passes, "BATCH_BYTES", 1000)
    for _, change in states(0, 12):
        commit = checkout.commit(change).git("rev-parse", "HEAD").strip()
        recheck, first = (
            check_tree(CommitTree(checkout.folder / ".git", commit, web_url=None, branch="main"), cache_folder=folder)
            for folder in (tmp_path / "cache", None)
        )
        assert recheck == first
        assert first.findings
