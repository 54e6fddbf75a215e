"""Rules that dismiss findings, now and in later scans."""

import functools
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from docsreview.engine.patterns import path_test
from docsreview.engine.text import printable
from docsreview.errors import UserError
from docsreview.models import DismissalRule, Finding, Repository, Scope, State, User, Verdict
from docsreview.models.finding import Origin
from docsreview.services import check_settings, verdicts
from docsreview.services.verdicts import Action

MAX_PATH_LENGTH = 500
# Each one multiplies the time that a path can take to match.
MAX_WILDCARDS = 5
EVERYWHERE = "*"


def active(repository: Repository) -> QuerySet[DismissalRule]:
    return repository.dismissal_rules.filter(removed_at=None).order_by("id")


def for_text(finding: Finding) -> DismissalRule:
    """An unsaved rule for the finding's word or URL."""
    if finding.kind == "link":
        return DismissalRule(scope=Scope.URL, value=finding.text)
    return DismissalRule(scope=Scope.WORD, value=finding.text.lower())


def for_path(finding: Finding, typed: str) -> DismissalRule:
    """An unsaved rule for the finding's rule under a path, which must cover that finding."""
    path = printable(typed).strip().removeprefix("./")
    if not path or len(path) > MAX_PATH_LENGTH or not path.isprintable():
        raise UserError(f"Give a folder or a file, such as docs/, on one line of at most {MAX_PATH_LENGTH} characters.")
    if path.count("*") > MAX_WILDCARDS:
        raise UserError(f"A pattern can have at most {MAX_WILDCARDS} stars. Give a folder instead.")
    for spelling in (path, path.replace("\\", "/"), EVERYWHERE if path in ("/", ".") else path):
        try:
            if path_test([spelling])(finding.path):
                return DismissalRule(scope=Scope.PATH, value=spelling, rule=finding.rule)
        except ValueError:
            continue
    raise UserError(f"{path} does not cover {finding.path}. Give one of its folders, or a pattern as in .gitignore.")


def covered(
    repository: Repository, findings: QuerySet[Finding], rules: Iterable[DismissalRule] | None = None
) -> list[tuple[DismissalRule, list[int]]]:
    """Each rule that covers some of the findings, with their ids. A finding counts for one rule only."""
    rules = list(active(repository) if rules is None else rules)
    if not rules:
        return []
    by_text = {(rule.scope, rule.value): rule for rule in rules if rule.scope != Scope.PATH}
    path_tests = [(rule, path_test([rule.value])) for rule in rules if rule.scope == Scope.PATH]

    @functools.cache
    def by_path(name: str, path: str) -> DismissalRule | None:
        return next((rule for rule, covers in path_tests if rule.rule == name and covers(path)), None)

    found: dict[DismissalRule, list[int]] = defaultdict(list)
    rows = findings.filter(origin=Origin.RULE).values_list("pk", "kind", "rule", "text", "path")
    for number, kind, name, text, path in rows:
        key = (Scope.URL, text) if kind == "link" else (Scope.WORD, text.lower())
        if rule := by_text.get(key) or by_path(name, path):
            found[rule].append(number)
    return list(found.items())


@transaction.atomic
def add(repository: Repository, user: User, wanted: DismissalRule, reason: str = "") -> list[int]:
    """Dismisses all that it covers and that is to review; what was accepted stays so. Returns the findings changed."""
    repository.lock()
    rule, is_new = repository.dismissal_rules.get_or_create(scope=wanted.scope, value=wanted.value, rule=wanted.rule)
    action = Action(user, Verdict.DISMISSED, verdicts.clean_reason(reason) or rule.reason, rule)
    if is_new or rule.removed_at:
        rule.user, rule.reason, rule.batch, rule.removed_at = user, action.reason, action.batch, None
        rule.save()
    # Only narrows the search, which an index can do.
    likely = Q(rule=rule.rule) if rule.scope == Scope.PATH else Q(search_text__contains=rule.value.lower()[:100])
    found = covered(repository, repository.findings.filter(likely, state=State.OPEN).order_by("cause"), [rule])
    return verdicts.record(action, verdicts.without_edits(Finding.objects.filter(pk__in=found[0][1] if found else [])))


def apply_unasked(rule: DismissalRule, ids: Sequence[int]) -> None:
    """For a scan. What somebody has decided or reopened meanwhile stays as they left it."""
    if DismissalRule.objects.filter(pk=rule.pk, removed_at=None).exists():
        findings = Finding.objects.filter(pk__in=ids, decision=None)
        verdicts.record(Action(None, Verdict.DISMISSED, rule.reason, rule), verdicts.without_edits(findings))


@transaction.atomic
def remove(repository: Repository, user: User, rule: DismissalRule) -> list[int]:
    """Its findings are to review again, unless another rule covers them. Returns those that are."""
    repository.lock()
    action = Action(user, Verdict.OPEN)
    active(repository).filter(pk=rule.pk).update(removed_at=timezone.now(), batch=action.batch)
    return _release(repository, rule, action)


def _release(repository: Repository, rule: DismissalRule, action: Action) -> list[int]:
    held = Finding.objects.filter(decision__dismissal_rule=rule)
    for other, ids in covered(repository, held):
        handed_over = verdicts.without_edits(Finding.objects.filter(pk__in=ids))
        verdicts.record(Action(None, Verdict.DISMISSED, other.reason, other), handed_over)
    return verdicts.record(action, verdicts.without_edits(held))


def reverse(repository: Repository, batch: uuid.UUID) -> list[int]:
    """For an undo: takes back what that action did to a rule. Returns the findings that scans had dismissed by it."""
    rule = repository.dismissal_rules.filter(batch=batch).first()
    if rule is None:
        return []
    rule.removed_at, rule.batch = None if rule.removed_at else timezone.now(), None
    rule.save()
    return _release(repository, rule, Action(None, Verdict.OPEN)) if rule.removed_at else []


def as_toml(repository: Repository) -> str:
    """The rules and the admins' settings, as a `.docsreview.toml`."""
    settings = {key: list(values) for key, values in repository.check_settings.items()}
    notes = []
    for rule in active(repository):
        if rule.scope != Scope.PATH:
            settings.setdefault("words" if rule.scope == Scope.WORD else "ignore-urls", []).append(rule.value)
        elif rule.value == EVERYWHERE:
            settings.setdefault("disable", []).append(rule.rule)
        else:
            settings.setdefault("disable-under", []).append(f"{rule.rule}: {rule.value}")
        if rule.reason:
            notes.append(f"{rule}: {rule.reason}")
    # TOML allows no control character in a comment.
    comments = "".join(f"# {''.join(filter(str.isprintable, note))}\n" for note in notes)
    return comments + check_settings.as_toml({key: list(dict.fromkeys(values)) for key, values in settings.items()})
