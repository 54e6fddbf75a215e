"""Text that was copied from the file of a sibling type, and still names that type."""

import re
from collections import defaultdict
from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.names.copies import Copy
from docsreview.engine.names.mentions import mentions_of
from docsreview.engine.names.siblings import contrast
from docsreview.engine.names.spelling import words_of
from docsreview.engine.names.type_index import main_type
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import has_name, prose_census

_MOST_LINES = 40
_FEWEST_WORDS = 6
_THIS = regex(r"\b[Tt]his (?:\[?`|\{@(?:link|code) |:class:`~?)\Z")
_OPENS_THE_LINE = regex(r"""(?:[\s*/]*+(?::class:`|\{@link |\[?`)|.*?Error\(f?["']|\s*+f?["'])\Z""")
_IS_AN_ALTERNATIVE = regex(r"(?i)\b(?:also|instead|similar|same|other|opposite|inverse|reverse|counterpart|for)\b")
_POINTS_ELSEWHERE = regex(r"(?i)\b(?:see|use|using|instead|unlike|similar|same|also|via|by|from|with|for|in)\b")


def _line_around(text: str, start: int, end: int) -> str:
    """With a null character in place of the span."""
    before, after = text[max(0, start - 200) : start], text[end : end + 200]
    return before.rpartition("\n")[2].lstrip() + "\0" + after.partition("\n")[0]


def _lines_with(document: Document, names: list[str]) -> dict[str, list[str]]:
    text = document.text
    found: dict[str, list[str]] = defaultdict(list)
    for name in names:
        end = 0
        while len(found[name]) < _MOST_LINES and (start := text.find(name, end)) >= 0:
            end = start + len(name)
            found[name].append(_line_around(text, start, end))
    return found


def _is_copied(line: str, own: str, sibling: str, theirs: dict[str, list[str]]) -> bool:
    """`theirs` has the lines of the sibling's file, for each of the two names."""
    before, _, after = line.partition("\0")
    words, about_itself = contrast(own, sibling), theirs.get(sibling, [])
    if words and _THIS.search(before):
        return True
    if len(line.split()) < _FEWEST_WORDS:
        return False
    if line not in about_itself and line not in theirs.get(own, ()) and not (words and words[0].capitalize() in line):
        return False
    if _OPENS_THE_LINE.match(before):
        is_swapped = words and line in theirs.get(own, ()) and not _IS_AN_ALTERNATIVE.search(after)
        return bool(is_swapped) or line in about_itself
    if not words or _POINTS_ELSEWHERE.search(before) or re.search(r"(?:\b(?:or|and) |/)\Z", before) or after[:1] == "/":
        return False
    # The rest of the line may have been adapted.
    return not {line, line.replace(words[0].capitalize(), words[1].capitalize())}.isdisjoint(about_itself)


def copied_lines(repository: Repository) -> dict[str, tuple[str, list[tuple[str, str]]]]:
    """For each file, its main type, and each sibling's name with the line that names it."""
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for path, name in repository.facts(main_type).items():
        if repository.roles[path] == "own":
            homes[path.rpartition("/")[0]][name] = path
    pairs = list(_suspect_pairs(repository, homes))
    wanted = defaultdict(set)
    for path, own, home, sibling in pairs:
        wanted[path].add(sibling)
        wanted[home].update((sibling, own))
    lines = repository.each(_lines_with, {path: sorted(names) for path, names in wanted.items()})
    copied: dict[str, tuple[str, list[tuple[str, str]]]] = {}
    for path, own, home, sibling in pairs:
        for line in lines.get(path, {}).get(sibling, ()):
            if own not in line and _is_copied(line, own, sibling, lines.get(home, {})):
                copied.setdefault(path, (own, []))[1].append((sibling, line))
    return copied


def _suspect_pairs(repository: Repository, homes: dict[str, dict[str, str]]) -> Iterator[tuple[str, str, str, str]]:
    """Each file whose prose names a related type of its folder, while its code does not."""
    types = {name for folder in homes.values() if len(folder) > 1 for name in folder}
    named = repository.shared(prose_census).files_with(types, "sibling types")
    for folder in homes.values():
        for own, path in folder.items():
            for sibling in filter(folder.__contains__, named.get(path, ())):
                if not has_name(repository, path, sibling) and not set(words_of(own)).isdisjoint(words_of(sibling)):
                    yield path, own, folder[sibling], sibling


def copies_on_lines(document: Document, own: str, lines: list[tuple[str, str]]) -> Iterator[Copy]:
    declaration = re.search(rf"(?:class|struct|interface|enum|trait|type) {own}\b", document.text)
    for mention in mentions_of(document, {sibling for sibling, _ in lines}):
        start, end = (mention.passage.start + offset for offset in mention.span)
        line = _line_around(document.text, start, end)
        if (mention.name, line) in lines and not (mention.is_member or mention.is_in_sample):
            yield Copy(mention.passage, mention.span, own, own, mention.name, declaration.start() if declaration else 0)
