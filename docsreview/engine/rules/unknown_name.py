"""A name that exists nowhere in the code, while a near one does.

```cpp
struct FrameListShape { ... };

// Drops the outermost extent of a FrameShapeList.
```

A name is real when it stands in code, data or a path anywhere in the repository, vendored files included. Standing
in many comments does not make it so. The wrong name may be misspelt, have its words in another order, or differ in
case or in an ending such as a plural. A name from the same file is preferred, then one from the same folder. A known
misspelling inside a name is reported even when no real name is near.

## When it is sure

When a word of the name is no word at all, and one real name mends it. Never in a message or a type comment, where
a change can alter behaviour, nor where a sample defines the name itself.

## What it leaves alone

- The plural of a class in a sentence, and one name in two conventions, such as `maxSize` and `max_size`.
- Other libraries' names and a sample's own variables, unless a word in them is misspelt.
- Old names in changelogs and migration guides, and typos that are quoted on purpose.
- Addresses, labels and patterns such as `get_*`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.findings import Finding
from docsreview.engine.names import suspects
from docsreview.engine.names.definitions import ASSIGNED, find_definitions, with_definition
from docsreview.engine.names.guesses import Guess, guesses_by_file
from docsreview.engine.names.mentions import Mention, mentions_of, tells_history
from docsreview.engine.names.near import Likeness, is_plural_of
from docsreview.engine.names.spelling import convention_of, is_compound, words_of
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule


class _Located(NamedTuple):
    finding: Finding
    meant: str
    must_be_defined: bool
    """A name that is only used is another library's, which may well have the mentioned one too."""


def _is_credible(mention: Mention, guess: Guess, is_introduced: bool) -> bool:
    like = guess.likeness
    is_code = mention.is_quoted or mention.is_called or mention.is_linked
    if not (is_code or mention.is_in_sample or is_compound(mention.name)):
        return False
    if like.slip == "misspelt":
        return guess.is_known or not (is_introduced or mention.is_file_name)
    if is_introduced or mention.is_file_name or mention.is_about_the_past or like.name in mention.surroundings(60):
        return False
    if mention.is_in_sample and not (mention.is_member and guess.is_local):
        return False
    # A qualified name is another library's, or else it is judged by its owner's members.
    if mention.is_member and not guess.is_local:
        return False
    words = len(words_of(like.name))
    is_exact = mention.is_called or mention.is_linked or mention.is_member
    is_type = convention_of(like.name) == "Pascal"
    if not (guess.is_local or (is_code and words > 1 and (is_exact or mention.passage.place == "page"))):
        return False
    match like.slip:
        case "case" if mention.name.strip("_") == like.name.strip("_"):
            return mention.is_linked and guess.is_local
        case "case":
            return words > 1 and not guess.is_widespread and (is_exact or (guess.is_local and (is_code or words > 2)))
        case "order":
            return is_exact or is_type or words > 2
        case "ending" if is_plural_of(mention.name, like.name):
            return mention.is_called or mention.is_linked
        case "ending" if is_plural_of(like.name, mention.name):  # A sentence may speak of one item of a collection.
            return (words > 1 and is_exact) or mention.is_linked
        case "ending":
            return words > 1
    return like.edits == 1 and guess.is_local and words > 2 and _is_keyboard_slip(like)


def _is_keyboard_slip(like: Likeness) -> bool:
    """As against a twin in another library, such as a `set` for a `get`."""
    wrong, right = like.wrong_word, like.right_word
    return min(len(wrong), len(right)) > 1 and (wrong[0] == right[0] or not is_english(wrong))


def _locate(document: Document, guesses: dict[str, tuple[Guess, ...]]) -> list[_Located]:
    mentions = [each for each in mentions_of(document, guesses) if not each.is_fragment]
    introduced = {each.name for each in mentions if each.is_introduced}
    located = []
    for mention in mentions:
        name = mention.name
        credible = [each for each in guesses[name] if _is_credible(mention, each, name in introduced)]
        if not credible or mention.is_about_spelling:
            continue
        best = credible[0]
        like = best.likeness
        if tells_history(document.path) and like.fix in mention.surroundings(80):
            continue
        others = list(dict.fromkeys(each.likeness.fix for each in credible if each.likeness.fix != like.fix))
        has_rival = any(each.rank == best.rank and each.likeness.fix != like.fix for each in credible)
        finding = RULE.finding(
            document,
            mention.passage,
            mention.span,
            like.fix,
            sure=like.slip == "misspelt" and like.fix == like.name and not has_rival and name not in introduced,
            message=f"Nothing is named {name} [{like.slip}{'L' * best.is_local}{'K' * best.is_known}]",
            cause=name,
            candidates=others[:4],
        )
        located.append(_Located(finding._replace(place=mention.place), like.name, like.slip != "misspelt"))
    return located


def check(repository: Repository) -> Iterator[Finding]:
    located = [each for found in repository.each(_locate, guesses_by_file(repository)).values() for each in found]
    places = find_definitions(repository, {each.meant for each in located}, RULE.name)
    for finding, meant, must_be_defined in located:
        place = places.get(meant)
        if not must_be_defined or (place and place.certainty >= ASSIGNED and repository.roles[place.path] != "names"):
            yield with_definition(finding, meant, place)


RULE = Rule("unknown-name", "identifier", __doc__, suspects.COLLECTORS, check)
