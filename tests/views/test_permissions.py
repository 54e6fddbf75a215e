"""Every address, by every method, as each kind of person."""

import contextlib
import itertools
import shutil

import pytest
from django.core.cache import cache
from django.core.serializers import serialize
from django.db import connection, transaction
from django.test import Client

from docsreview.models import Account, Decision, Repository, User, Verdict
from docsreview.services import access
from tests.support.app import decide
from tests.support.routes import (
    ADMIN,
    ANYONE,
    REVIEWER,
    ROUTES,
    SIGNED_IN,
    SITE_ADMIN,
    VIEWER,
    address,
    build_world,
    patterns,
)

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
HTMX = {"HX-Request": "true"}
IN_A_REPOSITORY = {name: parameters for name, parameters in patterns() if "repository_id" in parameters}


@contextlib.contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def send(client, method, path, fields, headers=None):
    """The reply, with its whole `content`, and the statements by which it changed anything but a session."""
    writes = []

    def watch(execute, sql, *arguments):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "django_session" not in sql:
            writes.append(sql)
        return execute(sql, *arguments)

    cookies = client.cookies.output(header="")
    with connection.execute_wrapper(watch):
        reply = getattr(client, method.lower())(path, fields, headers=headers)
        reply.body = reply.getvalue().decode()
    # Signing out must not outlast its request.
    client.cookies.load(cookies)
    return reply, writes


def signed_in(user, **options):
    client = Client(**options)
    if user:
        client.force_login(user)
    return client


def refusal(level, name, headers):
    if level == ANYONE:
        return 401 if headers else 302
    # To somebody who is not let in, a repository does not exist.
    return 404 if level == SIGNED_IN and name in IN_A_REPOSITORY else 403


def walk_as(who, level, user, world):
    client = signed_in(user)
    for (name, route), method in itertools.product(ROUTES.items(), METHODS):
        is_served, is_allowed = method in route.methods.split(), level >= route.level
        for headers in (None, HTMX) if is_served and not is_allowed else (None,):
            case = f"{method} {name} as {who}"
            with undone():
                reply, writes = send(client, method, address(name, world), route.fields(world), headers)
            is_audited = any(each.startswith('INSERT INTO "docsreview_auditentry"') for each in writes)
            is_sent_to_sign_in = reply.get("Location", "").startswith("/sign-in/?next=")
            if level < VIEWER:
                assert world.word not in reply.body, case
            if not is_served:
                assert (reply.status_code == 405 or is_sent_to_sign_in, writes) == (True, []), case
            elif not is_allowed:
                assert (reply.status_code, writes) == (refusal(level, name, headers), []), case
                assert is_sent_to_sign_in == (reply.status_code == 302), case
            elif name == "webhook":
                assert (reply.status_code, writes) == (403, []), f"{case}: only a signature counts"
            else:
                assert reply.status_code < 400, (case, reply.body)
                assert route.level == ANYONE or not is_sent_to_sign_in, case
                # Opening these options makes the webhook's secret.
                if name != "pull-request-options" or method == "POST":
                    assert bool(writes) == (method == "POST" and route.writes), (case, reply.body)
                assert is_audited or not (method == "POST" and route.level >= ADMIN), f"{case} leaves no trail"
                assert "private" in reply["Cache-Control"], case


def rows_of(repository):
    related = [
        each for each in Repository._meta.get_fields(include_hidden=True) if each.auto_created and each.is_relation
    ]
    tables = [each.related_model._base_manager.filter(**{each.field.name: repository}) for each in related]
    tables += [
        Repository.with_removed.filter(pk=repository.pk),
        Decision.objects.filter(finding__repository=repository),
    ]
    return serialize("json", [row for table in tables for row in table.order_by("pk")])


def with_foreign_ids(route, ours, theirs):
    """Their ids in place of ours: in all fields, in each alone, and beside ours in each list."""
    own, foreign = route.fields(ours), route.fields(theirs)
    differing = [name for name in own if own[name] != foreign[name]]
    yield from [foreign] if differing else []
    for name in differing:
        yield {**own, name: foreign[name]}
        if isinstance(own[name], list):
            yield {**own, name: own[name] + foreign[name]}
            yield {**own, name: foreign[name] + own[name]}
    if "verdict" in own:
        for fields in (foreign, {**own, "shown": foreign["shown"]}):
            yield from ({**fields, **way} for way in ({"scope": "text"}, {"scope": "path"}, {"fix": "get"}))


def walk_with_foreign_ids(user, ours, theirs):
    client, before = signed_in(user), rows_of(theirs.repository)
    for name, parameters in IN_A_REPOSITORY.items():
        route = ROUTES[name]
        for method in set(route.methods.split()) - {"HEAD"}:
            requests = [(address(name, ours), fields, False) for fields in with_foreign_ids(route, ours, theirs)]
            if len(parameters) > 1:
                path = address(name, theirs, repository_id=ours.repository_id)
                requests.append((path, route.fields(ours), True))
            for (path, fields, must_be_missing), headers in itertools.product(requests, (None, HTMX)):
                case = f"{method} {path} {fields}"
                with undone():
                    reply, writes = send(client, method, path, fields, headers)
                    assert not writes or rows_of(theirs.repository) == before, case
                assert theirs.word not in reply.body, case
                assert not must_be_missing or (reply.status_code, writes) == (404, []), case


@pytest.fixture
def ours(github, admin, tmp_path):
    return build_world(github, tmp_path, admin, "sprocket")


@pytest.fixture
def person(ours):
    """Makes somebody who could do anything, but for their role: they have a token, and a decision to undo."""

    def make(name, roles, **standing):
        user = User.objects.create_user(name, password="present", **standing)
        token = ours.repository.credential.sealed_access_token
        Account.objects.create(user=user, forge=ours.repository.forge, remote_id=name, sealed_access_token=token)
        for repository, role in roles.items():
            repository.memberships.create(user=user, role=role, is_granted=True)
        return user

    return make


@contextlib.contextmanager
def at_work(user, world):
    """They have a decision to undo, and a pull request of their own."""
    with undone():
        if user:
            world.repository.pull_requests.update(author=user)
            decide(world.repository, user, Verdict.DISMISSED, text="occured")
        yield


def test_every_address_serves_exactly_those_whom_it_is_for(ours, person, github, admin, tmp_path):
    names = [name for name, _ in patterns()]
    assert sorted(map(str, names)) == sorted(ROUTES), "Give each address a name, and an entry in ROUTES"
    theirs = build_world(github, tmp_path, admin, "flange")
    ours.admin_token, here, there = theirs.admin_token, ours.repository, theirs.repository
    lapsed = person("lapsed", {here: ADMIN})
    lapsed.memberships.update(is_granted=False)
    people = {
        "anonymous": (ANYONE, None),
        "an outsider, who is an admin elsewhere": (SIGNED_IN, person("outsider", {there: ADMIN})),
        "an admin whose access at the forge has ended": (SIGNED_IN, lapsed),
        "a viewer, who is an admin elsewhere": (VIEWER, person("viewer", {here: VIEWER, there: ADMIN})),
        "a reviewer": (REVIEWER, person("reviewer", {here: REVIEWER})),
        "an admin": (ADMIN, manager := person("manager", {here: ADMIN, there: VIEWER})),
        "a site admin": (SITE_ADMIN, person("root", {}, is_superuser=True)),
    }
    for who, (level, user) in people.items():
        with at_work(user, ours):
            walk_as(who, level, user, ours)
    with at_work(manager, ours):
        there.pull_requests.update(author=manager)
        walk_with_foreign_ids(manager, ours, theirs)


def test_no_form_can_be_sent_from_another_site(ours, admin):
    client = signed_in(admin, enforce_csrf_checks=True)
    for name, route in ROUTES.items():
        if "POST" in route.methods:
            reply, writes = send(client, "POST", address(name, ours), route.fields(ours))
            assert (reply.status_code, writes) == (403, []), name


def test_every_address_works_in_a_process_that_has_no_clone(ours, admin):
    client, fetching = signed_in(admin), set()
    with at_work(admin, ours):
        for name in IN_A_REPOSITORY.keys() - {"webhook"}:
            route, is_post = ROUTES[name], "POST" in ROUTES[name].methods
            shutil.rmtree(ours.repository.folder, ignore_errors=True)
            cache.clear()
            with undone():
                reply, writes = send(client, "POST" if is_post else "GET", address(name, ours), route.fields(ours))
            assert (reply.status_code < 400, bool(writes)) == (True, is_post and route.writes), (name, reply.body)
            if ours.repository.folder.exists():
                fetching.add(name)
    assert fetching >= {"files", "file", "preview-fix", "save-fix", "issues", "changes", "patch", "elsewhere"}


def test_a_blocked_person_is_signed_out_for_good(client, admin):
    user = User.objects.create_user("somebody")
    client.force_login(user)
    for is_active in (False, True):
        access.set_standing(user, is_site_admin=False, is_active=is_active, changed_by=admin)
    assert client.get("/").url.startswith("/sign-in/")
