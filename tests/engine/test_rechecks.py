"""A recheck mends what the last check left, and must come to what a first check does."""

import random

import pytest

from docsreview.engine import passes
from docsreview.engine.checker import check_tree
from docsreview.git.trees import CommitTree

# Near one another, so that whether one is real, or common, decides what is found for another.
WORDS = ["memtable", "memtbale", "memtabel", "kettle", "ketle", "kettel", "seperate", "doesnt", "HTML", "HTLM", "teh"]
NAMES = ["boil_water", "boil_watter", "water_boil", "boil_waters", "pour_tea", "pour_taa", "flush_memtbale", "memtbale"]
TYPES = ["TeaKettleLid", "TeaKettelLid", "TeaPotLid", "KettleTeaLid", "Oven"]
PAGES = [f"{folder}{stem}.md" for folder in ("", "docs/", "vendor/") for stem in "abcde"]
SOURCES = [f"{folder}{stem}.py" for folder in ("tea/", "tea/pot/") for stem in ("__init__", "oven", "boil_watter")]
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
    for path in chance.sample(PAGES + SOURCES * 2, chance.choice([0, 1, 1, 2, 6])):
        action = chance.choice(["edit", "edit", "delete", "rename"]) if path in files else "edit"
        change[path] = content(path, chance) if action == "edit" else None
        if action == "rename":
            change[chance.choice(PAGES if path in PAGES else SOURCES)] = files[path]
    if chance.random() < 0.15:
        change[".docsreview.toml"] = chance.choice(SETTINGS)
    return change


@pytest.mark.parametrize("seed", range(3))
def test_a_recheck_gives_exactly_the_findings_of_a_first_check(checkout, tmp_path, monkeypatch, seed):
    if seed == 0:
        monkeypatch.setattr(passes, "BATCH_BYTES", 1000)  # So that forked copies share the work.
    chance, rules = random.Random(seed), set()
    change = {path: content(path, chance) for path in chance.sample(PAGES + SOURCES, 14)}
    files = {}
    for _ in range(8 if seed == 0 else 20):
        files = {path: text for path, text in (files | change).items() if text is not None}
        commit = checkout.commit(change).git("rev-parse", "HEAD").strip()
        recheck, first = (
            check_tree(CommitTree(checkout.folder / ".git", commit, web_url=None, branch="main"), cache_folder=folder)
            for folder in (tmp_path / "cache", None)
        )
        assert recheck == first
        rules.update(finding.rule for finding in first.findings)
        change = random_change(files, chance)
    assert rules >= {"misspelling", "unknown-name", "unresolved-reference", "broken-link", "doubled-word"}
