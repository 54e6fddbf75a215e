"""Every address, as each kind of person."""

import pytest
from django.urls import get_resolver, reverse

from docsreview.models import Decision, JobState, Repository, Role, User
from docsreview.services import access, forge_setup

PUBLIC, SIGNED_IN, SITE_ADMIN = -1, 0, 4
NEEDS = {
    PUBLIC: "health welcome invitation sign-in oauth-begin oauth-callback forge-token webhook",
    SIGNED_IN: "home account sign-out commit-address",
    Role.VIEWER: "places dismissal-rules export-settings export-csv export-sarif overview skipped files file issues "
    "links triage rows finding scan-progress changes patch pull-request pull-requests elsewhere",
    Role.REVIEWER: "accept-sure change-dismissal-rule preview-fix save-fix "
    "decide undo scan open-pull-request retry-pull-request abandon-pull-request",
    Role.ADMIN: "members invite withdraw-invitation invite-organisation drop-organisation "
    "pull-request-options set-webhook "
    "switch-probing repository-settings use-credential let-in shut-out remove-repository",
    SITE_ADMIN: "people set-standing forges add-forge edit-forge remove-forge "
    "add-repository forge-repositories pick-repository",
}
LEVELS = {name: level for level, names in NEEDS.items() for name in names.split()}


def named_routes():
    return {name: entry[0][0][1] for name, entry in get_resolver().reverse_dict.items() if isinstance(name, str)}


def test_every_address_has_an_entry_here():
    assert named_routes().keys() == LEVELS.keys()


@pytest.mark.parametrize("level", [PUBLIC, SIGNED_IN, *Role, SITE_ADMIN])
def test_a_person_reaches_exactly_what_their_role_allows(client, repository, level):
    user = User.objects.create_user("somebody", is_superuser=level == SITE_ADMIN)
    if level in Role.values:
        access.let_in(repository, user, Role(level), is_granted=True)
    values = {
        "repository_id": repository.pk,
        "finding_id": repository.findings.first().pk,
        "scan_id": repository.last_scan_id,
        "user_id": User.objects.create_user("other").pk,
        "rule_id": repository.dismissal_rules.create(scope="word", value="widget").pk,
        "invitation_id": 1,
        "organisation_id": 1,
        "kind": "gitea",
        "token": "unknown",
    }
    for name, parameters in named_routes().items():
        if LEVELS[name] == PUBLIC:
            continue
        values["slug"] = forge_setup.add_forge("gitea", "https://git.example.com", "id", "secret").slug
        values["pull_request_id"] = repository.pull_requests.create(state=JobState.FAILED).pk
        address = reverse(name, kwargs={each: values[each] for each in parameters})
        if level != PUBLIC:
            client.force_login(user)
        replies = [reply for reply in (client.get(address), client.post(address)) if reply.status_code != 405]
        assert replies
        for reply in replies:
            is_refused = reply.status_code in (403, 404) or reply.get("Location", "").startswith("/sign-in/?next=")
            assert is_refused == (level < LEVELS[name]), name


def test_ids_of_another_repository_are_refused(client, repository):
    other = Repository.objects.create(name="other", key="other")
    user = User.objects.create_user("somebody")
    access.let_in(other, user, Role.ADMIN, is_granted=True)
    client.force_login(user)
    finding = repository.findings.first()
    assert client.get(reverse("finding", args=[other.pk, finding.pk])).status_code == 404
    assert finding.text not in client.get(reverse("triage", args=[other.pk]), {"finding": finding.pk}).text
    reply = client.post(reverse("decide", args=[other.pk]), {"finding": f"{finding.pk}:0", "verdict": "dismissed"})
    assert reply.status_code == 422
    assert not Decision.objects.exists()
    assert repository.name not in client.get("/").text


def test_a_blocked_person_is_signed_out(client, admin):
    user = User.objects.create_user("somebody")
    client.force_login(user)
    access.set_standing(user, is_site_admin=False, is_active=False, changed_by=admin)
    assert client.get("/").url.startswith("/sign-in/")
