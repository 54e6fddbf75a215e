"""A name that exists nowhere in the code, while a near one does."""

from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.findings import Finding
from docsreview.engine.names import definitions
from docsreview.engine.names.lexicon import is_english
from docsreview.engine.names.mentions import mentions_of, tells_history
from docsreview.engine.names.near import Likeness, NearNames, likeness
from docsreview.engine.names.spelling import is_compound
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.vocabulary import code_names, files_with_tokens, prose_tokens, real_names, token_spread


class _Guess(NamedTuple):
    likeness: Likeness
    others: tuple[str, ...]


def _locate(document: Document, guesses: dict[str, _Guess]) -> list[Finding]:
    return [
        RULE.finding(
            document,
            mention.passage,
            mention.span,
            guess.likeness.fix,
            sure=not guess.others and not mention.is_in_sample,
            message=f"Nothing is named {mention.name}",
            cause=mention.name,
            candidates=guess.others,
        )
        for mention in mentions_of(document, guesses)
        for guess in [guesses[mention.name]]
        if not (mention.is_fragment or mention.is_file_name or mention.is_about_spelling)
    ]


def check(repository: Repository) -> Iterator[Finding]:
    real = repository.shared(real_names)
    unknown = sorted(filter(is_compound, repository.shared(token_spread).keys() - real))
    if not unknown:
        return
    near = NearNames(real)
    likes = {
        name: found
        for name in unknown
        if (found := [like for each in near.of(name) if (like := likeness(name, each, is_english))])
    }
    jobs: dict[str, dict[str, _Guess]] = {}
    for path, names in files_with_tokens(repository, likes.keys()).items():
        own = set(repository.facts(code_names).get(path, "").split())
        for name in names:
            kept = [
                like
                for like in sorted(likes[name], key=lambda like: like.rank)
                if (like.slip == "misspelt" and is_english(like.right_word) and like.wrong_word not in real)
                or (like.slip == "order" and like.name in own and not tells_history(path))
            ]
            if kept:
                others = tuple(dict.fromkeys(like.fix for like in kept if like.fix != kept[0].fix))
                jobs.setdefault(path, {})[name] = _Guess(kept[0], others)
    findings = [finding for found in repository.each(_locate, jobs).values() for finding in found]
    meant = {jobs[finding.path][finding.text].likeness.name for finding in findings}
    holders = definitions.files_with_names(repository, meant)
    homes = {name: definitions.likely_homes(repository, name, holders[name]) for name in meant}
    places = definitions.best_definitions(
        repository.each(definitions.definitions_in, definitions.names_by_file(homes)), homes
    )
    for finding in findings:
        name = jobs[finding.path][finding.text].likeness.name
        if place := places.get(name):
            message = f"{finding.message}; {name} is {place.verb} {place.place_seen_from(finding.path)}"
            yield finding._replace(message=message, evidence=(place.as_evidence(name),))


RULE = Rule("unknown-name", "identifier", __doc__, (code_names, prose_tokens), check)
