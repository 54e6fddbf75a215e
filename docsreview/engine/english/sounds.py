"""Whether a word opens with a vowel sound."""

import re
from functools import lru_cache
from typing import Literal

from docsreview.engine.english.lexicon import commonness
from docsreview.engine.regexes import regex

Article = Literal["a", "an"]

_VOWEL_LETTER_CONSONANT_SOUND = regex(
    r"eu(?!ler)|ew|once$|one(?!r)|ou[ai]|u[bfk]i|u[rst][aeiou]|uk|unanim|unary|uv"
    r"|uni(?:c|f|l[ai]|on|q|s[eo]|t|v|x|di|mod|gram|pol|r|ax)"
)
_SILENT_H = regex("hour|honest|hono|heir")
# Speakers differ on these.
_EITHER = regex("histor|herb|homage|hotel|hypothes|heuristic|hierarch|habitual|ubuntu|uber|x")
_LETTERS_NAMED_WITH_VOWEL = "aefhilmnorsx"
_SPELT_OUT = regex(r"[^aeiouy]{2,5}\d*|[^aeiou]{2,}i|u(?:rl|ri|rn|uid|i|dp|tf\d*|tc|sb|x)|io|os|id|api|ip\w*|e[^u]\w*")
_CAN_BE_SAID = regex(r"s[cklmnptw][aeiouy]|f[lr][aeiou]|sq|fs|sh|sst|src|str|fn|msg|mgr|ms|rst|sp|std|lg|sm|hw|sw")


@lru_cache(maxsize=2**14)
def article_for(written: str) -> Article | None:
    """None where readers could say it either way."""
    word = written.lower()
    is_acronym = written.isupper() and len(word) > 1
    if word == "xml" or re.fullmatch(r"x[a-z]+|html|https?", word):
        # The x of a made-up name is said as a letter. In Britain some say `haitch`, but none write for it.
        return None if commonness(word) and word[0] == "x" and word != "xml" else "an"
    if (
        commonness(word) >= (70 if is_acronym else 1)
        and len(word) > (3 if is_acronym else 2)
        and re.search("[aeiouy]", word)
    ):
        if _EITHER.match(word):
            return None
        is_vowel = word[0] in "aeiou" and not _VOWEL_LETTER_CONSONANT_SOUND.match(word)
        return "an" if is_vowel or _SILENT_H.match(word) else "a"
    if len(word) < 2 or not word[0].isalpha():
        return None
    if word[0] in "bcdgjkpqtvwyz":
        return "a"
    if word[0] in "aeio":
        return None if _VOWEL_LETTER_CONSONANT_SOUND.match(word) or (word[0] == "o" and len(word) < 3) else "an"
    if _SPELT_OUT.fullmatch(word) and not _CAN_BE_SAID.match(word) and (is_acronym or word[0] == "u"):
        return "an" if word[0] in _LETTERS_NAMED_WITH_VOWEL else "a"
    if word.startswith("un") and commonness(word[2:]) >= 60 and not is_acronym:
        return "an"
    is_sayable = not is_acronym and word[0] != "u" and re.match("[fhlmnrs][aeiou][a-z]{3}", word)
    return "a" if is_sayable and not _SILENT_H.match(word) else None
