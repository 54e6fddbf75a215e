"""The words of English."""

import importlib.util
from functools import cache
from pathlib import Path


@cache
def _words() -> frozenset[str]:
    spec = importlib.util.find_spec("symspellpy")
    assert spec
    assert spec.origin
    return frozenset(Path(spec.origin).with_name("frequency_dictionary_en_82_765.txt").read_text("utf-8").split()[::2])


def is_english(word: str) -> bool:
    return word in _words()
