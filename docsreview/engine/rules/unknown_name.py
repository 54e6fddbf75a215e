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

import re
from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.findings import Finding
from docsreview.engine.names import suspects
from docsreview.engine.names.definitions import ASSIGNED, Search, definitions_among, find_definitions, with_definition
from docsreview.engine.names.guesses import Guess, guesses_by_file, with_headers
from docsreview.engine.names.mentions import Mention, mentions_of, tells_history
from docsreview.engine.names.near import Likeness, is_plural_of
from docsreview.engine.names.spelling import convention_of, is_compound, words_of
from docsreview.engine.names.type_index import main_type
from docsreview.engine.nearness import edits_between
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule

_SHORT_WORD = 7


class _Located(NamedTuple):
    finding: Finding
    meant: str
    is_local: bool
    must_be_defined: bool
    """A name that is only used is another library's, which may well have the mentioned one too."""


def _is_credible_misspelling(mention: Mention, guess: Guess, is_introduced: bool) -> bool:
    like = guess.likeness
    if guess.is_known:
        return True
    is_shuffled = sorted(like.wrong_word) == sorted(like.right_word)
    if len(like.wrong_word) < 5 and not (is_shuffled or guess.is_local):
        return False
    if mention.is_disabled_code and len(like.wrong_word) < _SHORT_WORD:
        return False
    if not is_compound(mention.name) and not guess.is_local and mention.is_member and not mention.after.startswith("."):
        return like.edits == 1 and len(mention.name) > _SHORT_WORD + 1
    if not is_compound(mention.name) and len(mention.name) <= _SHORT_WORD:
        return mention.is_quoted and mention.is_called and not mention.is_member
    # A sample is free to abbreviate its own names, and a file may be the reader's.
    is_plain_slip = len(like.wrong_word) >= _SHORT_WORD and like.edits == 1
    return is_plain_slip or not (is_introduced or mention.is_file_name)


def _documents(document: Document, mention: Mention, type_name: str) -> bool:
    start, end = mention.passage.start, mention.passage.start + len(mention.passage.raw)
    is_docstring = mention.passage.place == "docstring"
    beside = document.text[max(0, start - 200) : start] if is_docstring else document.text[end : end + 200]
    return re.search(rf"(?:class|struct|interface|enum|trait|type) {type_name}\b", beside) is not None


def _is_credible(document: Document, mention: Mention, guess: Guess, is_introduced: bool) -> bool:
    like, name = guess.likeness, mention.name
    is_code = mention.is_quoted or mention.is_called or mention.is_linked
    if not (is_code or mention.is_in_sample or is_compound(name)):
        return False
    if like.slip == "misspelt":
        return _is_credible_misspelling(mention, guess, is_introduced)
    if is_introduced or mention.is_file_name or mention.is_about_the_past or mention.is_disabled_code:
        return False
    if mention.is_a_label and convention_of(name) != "Pascal":
        return False
    if like.slip == "sibling":
        return not mention.is_member and not mention.is_compared and _documents(document, mention, like.name)
    if like.name in tokens_of(f"{mention.before[-60:]} {mention.after[:60]}"):
        return False
    words = max(len(words_of(like.name)), len(words_of(name)))
    is_exact = mention.is_called or mention.is_linked or mention.is_member
    # Elsewhere, a qualified name is another library's, or is judged by its owner's members.
    is_method_call = mention.is_member and mention.is_called and like.slip == "ending" and "_" in name
    if (mention.is_in_sample or mention.is_member) and not ((mention.is_member and guess.is_local) or is_method_call):
        return False
    if not (guess.is_local or (is_code and words > 1 and (is_exact or mention.passage.place == "page"))):
        return False
    match like.slip:
        case "convention":
            return (
                guess.is_local
                and words > 1
                and (mention.is_linked or (mention.is_called and not mention.is_member and name[1:] == like.name[1:]))
            )
        case "case" if name.strip("_") == like.name.strip("_"):
            return mention.is_linked and guess.is_local
        case "case":
            if (
                words < 2
                or len(name) < _SHORT_WORD
                or guess.is_widespread
                or not (is_code or name.isalpha() or "_" in name)
            ):
                return False
            return is_exact or (
                guess.is_local
                and ((is_code and not name.islower()) or (words > 2 and edits_between(name, like.name) == 1))
            )
        case "order":
            is_type = convention_of(like.name) == "Pascal" and (is_code or document.role != "test")
            return (is_exact and guess.is_local) or is_type or words > 2
        case "ending" if is_plural_of(name.strip("_"), like.name.strip("_")):
            return mention.is_called or mention.is_linked
        case "ending" if is_plural_of(
            like.name.strip("_"), name.strip("_")
        ):  # A sentence may speak of one item of a collection.
            return (words > 1 and is_exact) or mention.is_linked
        case "ending":
            is_plain_phrase = mention.passage.place == "message" and name.islower() and not is_code
            return words > 1 and not is_plain_phrase and not (mention.is_member and mention.is_linked)
    is_marked = words > 2 or (words > 1 and mention.passage.place == "message")
    return like.edits == 1 and guess.is_local and is_marked and _is_keyboard_slip(like)


def _is_sure(mention: Mention, credible: list[Guess], is_introduced: bool) -> bool:
    best = credible[0]
    like = best.likeness
    has_rival = any(each.rank == best.rank and each.likeness.fix != like.fix for each in credible)
    if like.slip != "misspelt" or like.fix != like.name or has_rival or is_introduced or mention.is_file_name:
        return False
    if not is_compound(mention.name):
        return best.is_known and len(mention.name) > _SHORT_WORD
    return best.is_known or best.is_local or (len(like.wrong_word) > 4 and like.edits == 1)


def _is_keyboard_slip(like: Likeness) -> bool:
    """As against a twin in another library, such as a `set` for a `get`."""
    wrong, right = like.wrong_word, like.right_word
    return min(len(wrong), len(right)) > 1 and (
        wrong[0] == right[0] or (len(wrong) == len(right) and not is_english(wrong))
    )


def _locate(document: Document, guesses: dict[str, tuple[Guess, ...]]) -> list[_Located]:
    mentions = [each for each in mentions_of(document, guesses) if not each.is_fragment]
    introduced = {each.name for each in mentions if each.is_introduced}
    located = []
    for mention in mentions:
        name = mention.name
        credible = [each for each in guesses[name] if _is_credible(document, mention, each, name in introduced)]
        if not credible or mention.is_about_spelling:
            continue
        best = credible[0]
        like = best.likeness
        if tells_history(document.path) and like.fix in mention.surroundings(80):
            continue
        others = list(dict.fromkeys(each.likeness.fix for each in credible if each.likeness.fix != like.fix))
        finding = RULE.finding(
            document,
            mention.passage,
            mention.span,
            like.fix,
            sure=_is_sure(mention, credible, name in introduced),
            message=f"Nothing is named {name}",
            cause=name,
            candidates=others[:4],
        )
        located.append(
            _Located(finding._replace(place=mention.place), like.name, best.is_local, like.slip != "misspelt")
        )
    return located


def _search(located: _Located) -> Search:
    return with_headers(located.finding.path), located.meant


def check(repository: Repository) -> Iterator[Finding]:
    located = [each for found in repository.each(_locate, guesses_by_file(repository)).values() for each in found]
    nearby = definitions_among(repository, [_search(each) for each in located if each.is_local], f"{RULE.name} nearby")
    here = [place if (place := nearby.get(_search(each))) and place.certainty >= ASSIGNED else None for each in located]
    wanted = {each.meant for each, place in zip(located, here, strict=True) if not place}
    elsewhere = find_definitions(repository, wanted - {""}, RULE.name)
    for (finding, meant, _, must_be_defined), own_place in zip(located, here, strict=True):
        place = own_place or elsewhere.get(meant)
        if not must_be_defined or (place and place.certainty >= ASSIGNED and repository.roles[place.path] != "names"):
            yield with_definition(finding, meant, place)


RULE = Rule("unknown-name", "identifier", __doc__, (*suspects.COLLECTORS, main_type), check, "unknown names")
