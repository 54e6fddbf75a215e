"""The audit trail. Record an act inside its own transaction, so that both happen or neither does."""

import contextlib
import logging
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q, QuerySet

from docsreview import logs
from docsreview.engine.text import printable
from docsreview.models import Act, AuditEntry, PullRequest, Repository, User

TOPICS = {"people": "People", "repository": "Repositories", "pull-request": "Pull requests", "site": "Site"}
_MAX_DETAIL_LENGTH = 4000
_SETTINGS = {
    "branch": "branch",
    "scan_every_hours": "hours between scans",
    "issue_labels": "labels of issues",
    "probes_links": "probing of external links",
    "title_prefix": "start of titles",
    "wants_sign_off": "sign-off",
    "opens_drafts": "drafts",
    "splits_by_kind": "splitting by kind",
    "may_fork_private": "forking although private",
}

logger = logging.getLogger(__name__)


def record(user: User | None, act: Act, repository: Repository | None = None, detail: object = "") -> None:
    """`user` is None for the server itself. `detail` says to whom or to what, and holds no secret."""
    text = printable(str(detail))
    entry = AuditEntry.objects.create(
        user=user,
        username=user.username if user else "",
        address=str(logs.current_fields().get("address", "")),
        act=act,
        repository=repository,
        repository_name=repository.name if repository else "",
        detail=text if len(text) <= _MAX_DETAIL_LENGTH else text[:_MAX_DETAIL_LENGTH] + "…",
    )
    fields = {"act": act.value, "username": entry.username, "repository": entry.repository_name, "detail": entry.detail}
    transaction.on_commit(lambda: logger.info("Audit", extra=fields))


def record_pull_request(user: User | None, act: Act, pull_request: PullRequest) -> None:
    facts = [pull_request.url, f"{pull_request.branch} into {pull_request.base_branch}"]
    facts += [f"from the fork of {pull_request.fork}"] if pull_request.fork else []
    facts += [f"commit {pull_request.commit[:12]}"] if pull_request.commit else []
    record(user, act, pull_request.repository, ", ".join(filter(None, facts)))


@contextlib.contextmanager
def settings_change(user: User, repository: Repository) -> Iterator[None]:
    """A transaction that records how the repository's settings differ at its end."""
    with transaction.atomic():
        repository.lock()
        old = _settings(repository)
        yield
        new = _settings(repository)
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        if changes := [f"{name}: {_worded(old.get(name))} → {_worded(new.get(name))}" for name in changed]:
            record(user, Act.SETTINGS_CHANGED, repository, "; ".join(changes))


def _settings(repository: Repository) -> dict[str, object]:
    stored = Repository.with_removed.values("check_settings", *_SETTINGS).get(pk=repository.pk)
    return {**stored["check_settings"], **{label: stored[field] for field, label in _SETTINGS.items()}}


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    # Room must be left for the other settings.
    return (text if len(text) <= 150 else text[:150] + "…") or "(none)"


def search(entries: QuerySet[AuditEntry], topic: str, query: str) -> QuerySet[AuditEntry]:
    """Newest first, those of the topic that have every word."""
    for word in query.split():
        acts = [act for act in Act if word.lower() in act.label]
        names = Q(username__icontains=word) | Q(repository_name__icontains=word)
        entries = entries.filter(names | Q(detail__icontains=word) | Q(act__in=acts))
    return (entries.filter(act__startswith=f"{topic}.") if topic in TOPICS else entries).order_by("-id")
