"""Running every rule on a tree."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from docsreview.engine import limits
from docsreview.engine.english.lexicon import load_lexicon
from docsreview.engine.findings import BEHAVIOURAL_PLACES, Finding, Report
from docsreview.engine.links.web_links import web_links
from docsreview.engine.markers import markers_of
from docsreview.engine.repository import Progress, Repository
from docsreview.engine.rules import RULES
from docsreview.engine.rules.rule import Rule
from docsreview.engine.settings import load_settings
from docsreview.engine.spelling.other_tools import other_tools
from docsreview.engine.tree import Tree
from docsreview.engine.vocabulary import code_census, prose_census

# The slowest first, so that the cores finish together.
_WORD_TEAMS = ("unknown names", "typo", "identifier")


def check_tree(
    tree: Tree,
    *,
    cache_folder: Path | None,
    extra_settings: str = "",
    progress: Progress | None = None,
    with_web_links: bool = False,
    saves_cache: bool = True,
) -> Report:
    """`extra_settings` is in the format of `.docsreview.toml`, and adds to the repository's own."""
    settings = load_settings(tree, extra_settings)
    enabled = [rule for rule in RULES.values() if not settings.disable & {rule.name, rule.kind}]
    rules = [rule for rule in enabled if rule.check]
    repository = Repository(tree, settings, cache_folder, progress)
    load_lexicon()
    repository.collect(collector for rule in rules for collector in rule.collectors)

    if progress:
        progress("Running rules", 0, 0)
    findings = _within_limits(repository, _findings_of(repository, rules))
    markers = repository.each(markers_of, dict.fromkeys(finding.path for finding in findings))
    findings = [each for each in findings if each.path not in markers or not markers[each.path].silence(each)]
    findings = sorted(map(_with_due_caution, _without_overlaps(findings)), key=lambda f: (f.path, f.line, f.column))

    external = web_links(repository, [rule.name for rule in enabled if not rule.check]) if with_web_links else []

    if saves_cache:
        repository.cache.save()
    return Report(findings, repository.notices, [rule.name for rule in rules], len(repository.roles), external)


def _findings_of(repository: Repository, rules: list[Rule]) -> list[Finding]:
    """In the order of the rules."""

    def run(team: str) -> dict[str, list[Finding]]:
        found = {}
        for rule in rules:
            if rule.check and (rule.team or rule.kind) == team:
                found[rule.name] = list(filter(repository.settings.allows, rule.check(repository)))
                if rule.kind == "typo" and found[rule.name]:
                    found[rule.name] = list(filter(repository.shared(other_tools).allows, found[rule.name]))
        return found

    def run_all(teams: Sequence[str]) -> dict[str, list[Finding]]:
        if teams == _WORD_TEAMS and any(rule.kind != "link" for rule in rules):
            repository.shared(code_census)
            repository.shared(prose_census)
        return dict(ChainMap(*repository.side_by_side(run, teams)))

    # Links need no vocabulary, so they are judged while it is counted.
    by_rule = ChainMap(*repository.side_by_side(run_all, (_WORD_TEAMS, ("link",))))
    return [finding for rule in rules for finding in by_rule[rule.name]]


def _within_limits(repository: Repository, findings: list[Finding]) -> list[Finding]:
    for path, count in Counter(finding.path for finding in findings).items():
        if count > limits.MOST_FINDINGS_IN_A_FILE:
            repository.notice(path, limits.TOO_MANY_FINDINGS)
    skipped = {path for path, reason in repository.notices if reason == limits.TOO_MANY_FINDINGS}
    findings = [finding for finding in findings if finding.path not in skipped]
    limits.admit_findings(len(findings))
    return findings


def _without_overlaps(findings: Iterable[Finding]) -> Iterator[Finding]:
    taken: dict[tuple[str, int], set[int]] = defaultdict(set)
    # One that comes with a fix is worth more than one that only points.
    for finding in sorted(findings, key=lambda each: each.fix is None):
        columns = range(finding.column, finding.column + len(finding.text))
        if taken[finding.path, finding.line].isdisjoint(columns):
            taken[finding.path, finding.line].update(columns)
            yield finding


def _with_due_caution(finding: Finding) -> Finding:
    if finding.fix is None or finding.place in BEHAVIOURAL_PLACES:
        return finding._replace(confidence="likely")
    return finding
