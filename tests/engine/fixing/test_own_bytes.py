"""Whatever a file is like, its edits change their own bytes and no others."""

import os
import random
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsreview.engine.edits import Edit, apply_edits
from docsreview.engine.fixing.layout import arranged
from docsreview.engine.text import printable

COMMAND = Path(sys.executable).with_name("docsreview")
# The byte order mark, the codec, and words that it can hold.
ENCODINGS = [
    (b"", "utf-8", ["café", "🚀", "👩‍👩‍👧", "日本", "e\u0301", "\u2028", "\x0c"]),
    (b"\xef\xbb\xbf", "utf-8", ["café", "🚀"]),
    (b"", "latin-1", ["café", "naïve", "\x85"]),
    (b"\xff\xfe", "utf-16-le", ["café", "🚀"]),
]
LINE_ENDS = [["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]]
TYPOS = {"recieve": "receive", "seperate": "separate", "occured": "occurred", "untill": "until"}


def made_up_file(chance, margin="", encodings=ENCODINGS, line_ends=LINE_ENDS):
    """Its bytes, its edits, and the bytes that they must give, each built by itself from the same words."""
    mark, codec, odd_words = chance.choice(encodings)
    ends, before, after, edits = chance.choice(line_ends), "", "", []
    for number in range(1, (count := chance.randint(1, 8)) + 1):
        old = new = f"{margin}Line {number}"
        places = []
        for word in chance.choices([*TYPOS, *odd_words, "plain", "text"], k=chance.randint(0, 6)):
            places += [(len(old) + 7, word)] if word in TYPOS else []
            old, new = f"{old} and, {word}", f"{new} and, {TYPOS.get(word, word)}"
        seen = printable(old.encode(codec).decode("utf-8", "surrogateescape")) if codec == "latin-1" else old
        edits += [Edit(number, column, word, TYPOS[word], seen) for column, word in places]
        end = "" if number == count and chance.random() < 0.5 else chance.choice(ends)
        before, after = before + old + end, after + new + end
    return mark + before.encode(codec), edits, mark + after.encode(codec)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.integers(), st.sampled_from(["a.md", "a.rst", "a.py"]), st.integers(0, 3))
def test_edits_change_only_their_own_bytes(seed, path, drift):
    chance = random.Random(seed)
    before, edits, after = made_up_file(chance)
    # As if lines above them had come or gone since they were found.
    edits = [edit._replace(line=edit.line + drift) for edit in chance.sample(edits, len(edits))]
    edited = apply_edits(before, edits, lambda text, placed: arranged(path, text, placed))
    assert (edited.data, edited.left_out) == (after, [])


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([b"\n", b"\r\n"]), min_size=4, max_size=4), st.sampled_from([b"caf\xe9", "🚀".encode()])
)
def test_a_passage_that_is_rewritten_keeps_the_bytes_that_it_does_not_change(ends, odd):
    def file(word):
        return b"".join(map(bytes.__add__, [b"first " + odd, b"an " + word + b" word", odd + b" last", b"end"], ends))

    old, new = (
        printable(file(word).decode(errors="surrogateescape")).replace("\r", "").removesuffix("\nend\n")
        for word in (b"old", b"other")
    )
    assert apply_edits(file(b"old"), [Edit(1, 1, old, new)]).data == file(b"other")


@pytest.mark.parametrize("seed", range(3))
def test_fix_changes_only_the_typos_keeps_modes_and_settles(checkout, seed):
    chance, expected = random.Random(seed), {}
    for number in range(15):
        if number % 2:
            name, made = f"page{number}.md", made_up_file(chance)
        else:
            name, made = f"tool{number}.sh", made_up_file(chance, "# ", ENCODINGS[:3], LINE_ENDS[:2])
        checkout.write({name: made[0]})
        (checkout.folder / name).chmod(mode := chance.choice([0o644, 0o755]))
        expected[name] = made[2], mode
    # Misspellings that fill a repository would count as its own words.
    checkout.commit({"words.md": f"We {' and we '.join(TYPOS.values())}.\n" * 300})

    for _ in range(2):
        done = subprocess.run(
            [COMMAND, "check", checkout.folder, "--offline", "--no-cache", "--fix"], capture_output=True
        )
        paths = {name: checkout.folder / name for name in expected}
        assert {
            name: (path.read_bytes(), stat.S_IMODE(os.stat(path).st_mode)) for name, path in paths.items()
        } == expected
    assert done.stderr == b"Fixed 0 in 0 files.\n"
