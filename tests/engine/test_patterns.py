import random

import pathspec

from docsreview.engine.patterns import lenient_path_test

PIECES = ["a", "b", "ab", ".md", "*", "**", "/", "?", "[ab]", "[!a]", "\\*", "a b"]
PARTS = ["a", "b", "ab", "a.md", "ba", "*", "a b"]


def test_matching_only_the_patterns_that_may_fit_gives_what_all_of_them_do():
    chance, answers = random.Random(0), set()
    for _ in range(300):
        lines = [
            chance.choice(["", "", "!"]) + "".join(chance.choices(PIECES, k=chance.randint(1, 4))) for _ in range(4)
        ]
        lines = [line for line in lines if line.strip("!/")]
        ours, whole = lenient_path_test(lines), pathspec.GitIgnoreSpec.from_lines(lines, backend="re2").match_file
        for path in ("/".join(chance.choices(PARTS, k=chance.randint(1, 3))) for _ in range(10)):
            answers.add(whole(path))
            assert ours(path) == whole(path), (lines, path)
    assert answers == {False, True}


def test_thousands_of_patterns_and_a_mistake_among_them():
    is_ignored = lenient_path_test([*(f"*build{n}x*/**/a" for n in range(5000)), "[z-a]", "!*build7x*/b/a"])
    paths = ["my-build4999x/b/a", "build7x/c/a", "build7x/b/a", "build5000x/a"]
    assert list(map(is_ignored, paths)) == [True, True, False, False]
