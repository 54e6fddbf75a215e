import random

from docsreview.engine.occurrences import Occurrences


def test_a_token_stands_whole_or_after_an_escape():
    assert list(Occurrences(r"tea teapot steam (tea) \ntea tea_").of("tea")) == [0, 18, 25]


def test_the_index_gives_what_a_search_does():
    chance = random.Random(0)
    text = "".join(chance.choices("ab_ \\é", k=3000))
    indexed = Occurrences(text)
    for _ in range(400):
        token = "".join(chance.choices("ab_", k=chance.randint(1, 3)))
        assert list(indexed.of(token)) == list(Occurrences(text).of(token))
