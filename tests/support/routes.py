"""Every address of the site: who may use it, by which methods, and a request to it that does its work."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

from django.urls import URLResolver, get_resolver, reverse

from docsreview.models import JobState, Role, User, Verdict
from docsreview.services import access, admin_links, dismissals, forge_setup, invitations, repositories
from tests.checkouts import Checkout
from tests.support.app import connect, decide, rescan

ANYONE, SIGNED_IN, SITE_ADMIN = -1, 0, 4
VIEWER, REVIEWER, ADMIN = Role
READ, POST, FORM, PAGE_AND_FORM = "GET HEAD", "POST", "GET POST", "GET HEAD POST"
PASSWORD = "correct horse battery"


class Route(NamedTuple):
    level: int
    methods: str
    fields: Callable[[SimpleNamespace], dict] = lambda world: {}
    """The query or the body, with the ids of one repository's things."""
    writes: bool = True
    """Whether its POST changes anything."""


def _passage(world):
    return {"path": "README.md", "commit": world.commit, "first": "1", "last": "1", "text": "# Gadgets"}


def _decision(world):
    named = {name: [world.open] for name in ("finding", "listed", "shown")}
    return {**named, "fault": [world.fault], "loaded": world.loaded, "verdict": "dismissed"}


def _preview(world):
    return {"previewed": "1", "fix": [world.accepted], "held": [world.accepted], "joins": world.opened_id}


def _person(world):
    return {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


def _application(world):
    return {"url": "https://git.example.org", "client_id": "id", "client_secret": "secret"}


ROUTES = {
    "health": Route(ANYONE, READ),
    "welcome": Route(ANYONE, FORM, _person),
    "invitation": Route(ANYONE, PAGE_AND_FORM, _person),
    "sign-in": Route(ANYONE, PAGE_AND_FORM, writes=False),
    "oauth-begin": Route(ANYONE, POST),
    "oauth-callback": Route(ANYONE, "GET"),
    "forge-token": Route(ANYONE, FORM, writes=False),
    "webhook": Route(ANYONE, POST, writes=False),
    "home": Route(SIGNED_IN, READ),
    "account": Route(SIGNED_IN, READ),
    "change-password": Route(SIGNED_IN, FORM, writes=False),
    "sign-out": Route(SIGNED_IN, "POST OPTIONS", writes=False),
    "commit-address": Route(SIGNED_IN, POST, lambda world: {"email": "me@example.com"}),
    "triage": Route(VIEWER, READ, lambda world: {"finding": world.finding_id}),
    "rows": Route(VIEWER, READ),
    "finding": Route(VIEWER, READ),
    "places": Route(VIEWER, READ),
    "elsewhere": Route(VIEWER, READ),
    "dismissal-rules": Route(VIEWER, READ),
    "export-settings": Route(VIEWER, READ),
    "export-csv": Route(VIEWER, READ),
    "export-sarif": Route(VIEWER, READ),
    "overview": Route(VIEWER, READ),
    "skipped": Route(VIEWER, READ),
    "scan-progress": Route(VIEWER, READ),
    "files": Route(VIEWER, READ),
    "file": Route(VIEWER, READ, lambda world: {"path": "README.md", "finding": world.finding_id}),
    "issues": Route(VIEWER, READ),
    "links": Route(VIEWER, READ),
    "changes": Route(VIEWER, PAGE_AND_FORM, _preview, writes=False),
    "patch": Route(VIEWER, READ),
    "pull-requests": Route(VIEWER, READ),
    "pull-request": Route(VIEWER, READ),
    "decide": Route(REVIEWER, POST, _decision),
    "accept-sure": Route(REVIEWER, POST, lambda world: {"scan": world.scan_id}),
    "undo": Route(REVIEWER, POST, lambda world: {"loaded": world.loaded}),
    "change-dismissal-rule": Route(REVIEWER, POST),
    "preview-fix": Route(REVIEWER, POST, _passage, writes=False),
    "save-fix": Route(REVIEWER, POST, lambda world: {**_passage(world), "summary": "Rename", "replaces": [world.open]}),
    "scan": Route(REVIEWER, POST),
    "open-pull-request": Route(REVIEWER, POST, _preview),
    "retry-pull-request": Route(REVIEWER, POST),
    "abandon-pull-request": Route(REVIEWER, POST),
    "repository-settings": Route(ADMIN, FORM, lambda world: {"words": "referer"}),
    "use-credential": Route(ADMIN, POST),
    "remove-repository": Route(ADMIN, POST, lambda world: {"name": world.repository.name}),
    "switch-probing": Route(ADMIN, POST, lambda world: {"probing": "on"}),
    "pull-request-options": Route(ADMIN, FORM, lambda world: {"may_fork_private": "on"}),
    "set-webhook": Route(ADMIN, POST),
    "repository-audit": Route(ADMIN, READ),
    "members": Route(ADMIN, READ),
    "let-in": Route(ADMIN, POST, lambda world: {"user": world.user_id, "role": REVIEWER.value}),
    "shut-out": Route(ADMIN, POST),
    "invite": Route(ADMIN, FORM, lambda world: {"role": VIEWER.value}),
    "withdraw-invitation": Route(ADMIN, POST),
    "invite-organisation": Route(ADMIN, POST, lambda world: {"name": world.organisation, "role": VIEWER.value}),
    "drop-organisation": Route(ADMIN, POST),
    "people": Route(SITE_ADMIN, READ),
    "set-standing": Route(SITE_ADMIN, POST, lambda world: {"standing": "blocked"}),
    "audit": Route(SITE_ADMIN, READ),
    "status": Route(SITE_ADMIN, READ),
    "retry-job": Route(SITE_ADMIN, POST),
    "retry-scans": Route(SITE_ADMIN, POST),
    "forges": Route(SITE_ADMIN, READ),
    "add-forge": Route(SITE_ADMIN, FORM, _application),
    "edit-forge": Route(SITE_ADMIN, FORM, _application),
    "remove-forge": Route(SITE_ADMIN, POST),
    "add-repository": Route(SITE_ADMIN, FORM, lambda world: {"address": f"{world.repository.forge.url}/owner/more"}),
    "forge-repositories": Route(SITE_ADMIN, READ),
    "pick-repository": Route(SITE_ADMIN, POST, lambda world: {"name": world.repository.name}),
}


def patterns(resolver=None, outer=()):
    """The name of each pattern, None if it has none, with the names of its parameters."""
    for each in (resolver or get_resolver()).url_patterns:
        parameters = (*outer, *each.pattern.regex.groupindex)
        yield from patterns(each, parameters) if isinstance(each, URLResolver) else [(each.name, parameters)]


PARAMETERS = dict(patterns())


def address(name, world, **others):
    values = {**vars(world), **others}
    values["token"] = world.admin_token if name == "welcome" else world.invitation_token
    if name == "remove-forge":
        values["slug"] = world.unused_slug
    return reverse(name, kwargs={each: values[each] for each in PARAMETERS[name]})


def build_world(github, folder, admin, word):
    """A private repository with one of everything. `word` is in all its text, and in no other repository's."""
    checkout = Checkout(folder / word)
    checkout.git("remote", "remove", "origin")
    readme = f"# Widgets\n\nYou recieve a {word}.\n\nA seperate {word}.\n\nIt is definately a {word}.\n"
    checkout.commit({"README.md": readme, f"{word}.py": f'raise ValueError("The {word} is occured")\n'})
    name = github.create_repository(checkout)
    github.open_issue(name, f"Describe the {word}", "In README.md", "documentation")
    repository = repositories.add_from_forge(connect(github, "owner", admin), name)
    scan = rescan(repository)
    decide(repository, admin, Verdict.ACCEPTED, text="seperate")
    found = {each.text: each for each in repository.findings.all()}
    references = {text: f"{each.pk}:{each.revision}" for text, each in found.items()}
    rule = dismissals.for_text(found["definately"])
    dismissals.add(repository, admin, rule, word)
    member, organisation = User.objects.create_user(f"member-{repository.pk}"), github.create_organisation()
    access.let_in(repository, member, VIEWER, is_granted=True)
    link = invitations.issue(repository, admin, VIEWER, is_granted=True)
    pull_request = {"base_branch": "main", "branch": word, "title": word}
    return SimpleNamespace(
        word=word,
        repository=repository,
        commit=scan.commit,
        open=references["recieve"],
        accepted=references["seperate"],
        fault=repository.faults.get(cause=found["recieve"].cause).reference,
        loaded=" ".join(f"{each.cause}:{each.pk}" for each in found.values()),
        organisation=organisation,
        opened_id=repository.pull_requests.create(**pull_request, state=JobState.DONE, standing="open", number=1).pk,
        invitation_token=link.split("/")[2],
        admin_token=admin_links.issue().split("/")[2],
        unused_slug=forge_setup.add_forge("gitea", "https://git.example.com", "id", "secret").slug,
        # The parameters of paths.
        repository_id=repository.pk,
        finding_id=found["occured"].pk,
        scan_id=scan.pk,
        rule_id=repository.dismissal_rules.get().pk,
        pull_request_id=repository.pull_requests.create(**pull_request, state=JobState.FAILED, error=word).pk,
        invitation_id=repository.invitations.get().pk,
        organisation_id=invitations.invite_organisation(repository, admin, organisation, VIEWER).pk,
        user_id=member.pk,
        job_id=repository.scans.create(state=JobState.FAILED, error=word).pk,
        task="scan",
        slug=repository.forge.slug,
        kind="gitea",
    )
