"""What the trail says. That every admin's action leaves one is tested with the permissions."""

import pytest
from django.urls import reverse

from docsreview.models import AuditEntry, Role, User
from docsreview.services import access, following
from tests.support.app import click, decide
from tests.support.findings import unscanned_repository


@pytest.fixture(autouse=True)
def signed_in(client, admin):
    client.force_login(admin)


def trail(client, path="/audit/", **query):
    return [(each.username, each.phrase, each.detail) for each in client.get(path, query).context["page"]]


def test_a_change_of_settings_says_what_changed_and_from_where(client, repository):
    path = reverse("repository-settings", args=[repository.pk])
    for typed in ({"words": "<b>", "include": "vendor/"}, {"words": "<b>", "include": "vendor/"}, {"words": "<b> two"}):
        client.post(path, typed, REMOTE_ADDR="192.0.2.7")
    newer, older = (set(detail.split("; ")) for _, _, detail in trail(client))
    assert older == {"include: (none) → vendor/", "words: (none) → <b>"}
    assert newer == {"include: vendor/ → (none)", "words: <b> → <b>, two"}
    page = client.get("/audit/").text
    assert ("From 192.0.2.7" in page, "&lt;b&gt;" in page, "<b>" in page) == (True, True, False)


def test_a_refused_action_leaves_no_entry(client, admin, repository):
    client.post(reverse("set-standing", args=[admin.pk]), {"standing": "blocked"})
    client.post(reverse("remove-repository", args=[repository.pk]), {"name": "other"})
    client.post(reverse("repository-settings", args=[repository.pk]), {"branch": "a b"})
    assert trail(client) == []


def test_a_pull_request_is_followed_from_the_click_to_the_merge(client, admin, github, hosted):
    repository = hosted(github)
    decide(repository, admin)
    pull_request = click(repository, admin)
    github.merge(repository.name, 1)
    repository.pull_requests.update(poll_at=pull_request.created_at)
    following.follow_due(repository.pk)
    merged, opened, asked = trail(client, topic="pull-request")
    assert asked == ("admin", "asked for a pull request", f"{pull_request.branch} into main")
    assert opened[:2] == ("admin", "opened a pull request")
    assert opened[2] == f"{pull_request.url}, {pull_request.branch} into main, commit {pull_request.commit[:12]}"
    assert merged == ("", "saw a pull request merged", opened[2])


def test_a_repositorys_admin_sees_only_its_own_entries(client, admin):
    ours, theirs, manager = unscanned_repository(), unscanned_repository("gadgets"), User.objects.create_user("manager")
    access.let_in(ours, manager, Role.ADMIN, is_granted=True, by=admin)
    access.let_in(theirs, manager, Role.VIEWER, is_granted=False, by=admin)
    assert trail(client, q="GADGETS role") == [("admin", "gave a role", "manager: viewer")]
    client.force_login(manager)
    own = trail(client, reverse("repository-audit", args=[ours.pk]))
    assert own == [("admin", "gave a role", "manager: admin, without forge access")]


def test_entries_outlive_their_person_and_their_repository(client):
    repository, manager = unscanned_repository(), User.objects.create_user("manager")
    access.let_in(repository, manager, Role.VIEWER, is_granted=False, by=manager)
    client.post(reverse("remove-repository", args=[repository.pk]), {"name": "widgets"})
    type(repository).with_removed.all().delete()
    manager.delete()
    entries = AuditEntry.objects.order_by("id").values_list("username", "repository_name")
    assert list(entries) == [("manager", "widgets"), ("admin", "widgets")]
    assert "removed the repository" in client.get("/audit/").text
