"""The roles, started separately."""

import base64
import contextlib
import json
import re
import shutil
import subprocess
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
import requests
from django.core import signing
from django.urls import reverse

from docsreview.cli import main
from docsreview.models.sealing import unseal_with
from tests.support.browser import PASSWORD
from tests.support.compose import SERVICES, dot_env, environment
from tests.support.daemons import postgresql_programs
from tests.support.routes import PARAMETERS, ROUTES, SIGNED_IN
from tests.support.samples import TWO_TYPOS
from tests.support.server import COMMAND
from tests.support.signing_in import NEW_PASSWORD, Person
from tests.support.tools import wait_for

# Gitea renews an OAuth token each time that it is used here, so they are known by how they all begin.
ANY_OAUTH_TOKEN = base64.b64encode(b'{"alg":"HS256",').decode()
ANY_TOKEN_FOR_GIT = base64.b64encode(b"x-access-token:").decode()


@pytest.mark.parametrize("role", ["web", "worker", "scheduler"])
def test_a_role_does_not_start_with_keys_that_other_machines_would_lack(role, monkeypatch, capsys):
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "DOCSREVIEW_SECRET_KEY"):
        monkeypatch.setenv(name, "short")
    assert main([role]) == 2
    assert "Set DOCSREVIEW_ENCRYPTION_KEY, the same for every process" in capsys.readouterr().err
    monkeypatch.setenv("DOCSREVIEW_ENCRYPTION_KEY", "short")
    assert main([role]) == 2
    assert "at least 32 characters" in capsys.readouterr().err


def test_djangos_deployment_checks_find_nothing(tmp_path):
    variables = {**environment(dot_env("https://docsreview.example.com")), "DOCSREVIEW_DATA": str(tmp_path)}
    result = subprocess.run([COMMAND, "manage", "check", "--deploy"], env=variables, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("System check identified no issues (0 silenced).\n", "")


def record_gits_arguments(composition):
    """Looking at the processes now and then would miss most of them."""
    shim = composition.folder / "bin/git"
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\necho "$*" >>{composition.folder}/git.log\nexec {shutil.which("git")} "$@"\n')
    shim.chmod(0o755)
    composition.variables["PATH"] = f"{shim.parent}:{composition.variables['PATH']}"


def arguments_of(leaders):
    for leader in (psutil.Process(each.pid) for each in leaders):
        for process in (leader, *leader.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                yield process.cmdline()


def everything_kept(composition, people):
    """By place."""
    dump = subprocess.check_output(
        [(postgresql_programs() / "initdb").resolve().with_name("pg_dump"), composition.database.url()], text=True
    )
    with composition.database.connect() as database:
        sessions = [data for (data,) in database.execute("SELECT session_data FROM django_session")]
    key, salt = composition.variables["DOCSREVIEW_SECRET_KEY"], "django.contrib.sessions.SessionStore"
    places = {
        "the database": dump,
        "sessions": repr([signing.loads(each, key, salt) for each in sessions]),
        "arguments": repr(list(arguments_of(composition.processes.values()))),
    }
    for path in composition.folder.rglob("*"):
        if path.is_file():
            places[str(path.relative_to(composition.folder))] = path.read_text("latin-1")
    for clone in composition.folder.glob("*/repositories/*/clone.git"):
        objects = subprocess.check_output(["git", "-C", clone, "cat-file", "--batch-all-objects", "--batch"])
        places[f"objects of {clone.relative_to(composition.folder)}"] = objects.decode("latin-1")
    for number, reply in enumerate(each for person in people for each in person.replies):
        places[f"page {number} {reply.url}"] = f"{reply.headers}{reply.text}"
    return places


@pytest.mark.forge
def test_machines_that_share_no_disk_open_a_pull_request_and_leave_no_secret_behind(composition, gitea, checkout):
    checkout.commit(TWO_TYPOS)
    name = gitea.create_repository(checkout)
    gitea.set_access(name, "guest", "write")
    client_id, client_secret = gitea.register_application(f"{composition.url}/auth/gitea/callback")
    assert "Run docsreview migrate" in composition.run("web").stderr
    record_gits_arguments(composition)
    composition.up()
    assert "not the one" in composition.run("worker", DOCSREVIEW_ENCRYPTION_KEY="x" * 32).stderr

    admin, guest, token = *(Person(composition.url, composition.certificate) for _ in "ab"), gitea.token("guest")
    link = composition.run("manage", "adminlink").stdout.strip()
    admin.submit(link, username="admin", **NEW_PASSWORD)
    admin.submit("/forges/new/gitea/", url=gitea.url, client_id=client_id, client_secret=client_secret)
    admin.connect_by_oauth(gitea, "owner")
    repository = urlsplit(admin.submit("/add/gitea/pick/", name=name).url).path
    admin.submit(f"{repository}settings/webhook/")
    invitation = re.search(
        r"https://\S+/invitations/[\w-]{20,}/", admin.submit(f"{repository}settings/invitations/", role=2).text
    )[0]
    # Somebody sets out to sign in at the forge from the invitation's page, and never comes back.
    Person(composition.url, composition.certificate).submit("/auth/gitea/", next=urlsplit(invitation).path)
    guest.submit(invitation, username="guest", **NEW_PASSWORD)
    guest.submit("/auth/gitea/token/", token=token)
    guest.wait_to_see(f"{repository}overview/", "2 findings in")
    guest.submit(f"{repository}accept-sure/", scan=1)
    assert "+You will receive a widget." in guest.get(f"{repository}fixes.patch").text
    guest.wait_to_see(guest.submit(f"{repository}pulls/").url, "Opened pull request #1")
    assert [each["author"] for each in gitea.pull_requests(name)] == ["guest"]
    cloning = {each.parts[-3] for each in composition.folder.glob("*/repositories/1")}
    assert cloning == {"web", "scans", "publishing"}
    status = wait_for(lambda: (page := admin.get("/status/").text).count("Alive") == 6 and page, "all to report")
    assert "banner error" not in status

    # The proxy's word on the client's address and on HTTPS is taken, and the client's own is not.
    stranger = Person(composition.url, composition.certificate)
    guesses = [
        stranger.post("/sign-in/", {"username": "admin", "password": "no"}, {"X-Forwarded-For": f"192.0.2.{number}"})
        for number in range(6)
    ]
    assert [each.status_code for each in guesses] == [200] * 5 + [429]
    assert "max-age=31536000" in guesses[0].headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in admin.session.cookies if cookie.name.startswith("docsreview"))
    direct = f"http://{composition.direct}"
    assert requests.get(f"{direct}/healthz", headers={"Host": "10.0.0.5:8000"}, timeout=60).text == "ok\n"
    assert "must set X-Forwarded-Proto" in requests.get(direct, timeout=60).text

    # A failure is where a token would be quoted.
    gitea.revoke_tokens("guest")
    assert "does not know this token" in guest.submit("/auth/gitea/token/", token=token).text
    with composition.database.connect() as database:
        (sealed,) = database.execute("SELECT sealed_access_token FROM docsreview_account ORDER BY id").fetchone()
        (sealed_hook,) = database.execute("SELECT sealed_webhook_secret FROM docsreview_repository").fetchone()
        database.execute("UPDATE docsreview_repository SET credential_id = (SELECT max(id) FROM docsreview_account)")
    admin.submit(f"{repository}scan/")
    admin.wait_to_see("/status/", "was revoked or has expired")
    for route, parameters in PARAMETERS.items():
        if "GET" in ROUTES[route].methods and ROUTES[route].level >= SIGNED_IN:
            path = reverse(route, kwargs={each: "gitea" if each in ("slug", "kind") else 1 for each in parameters})
            assert admin.send("GET", path).status_code < 500

    key = composition.variables["DOCSREVIEW_ENCRYPTION_KEY"]
    assert unseal_with(key, sealed).startswith(ANY_OAUTH_TOKEN)
    (code,) = (parse_qs(urlsplit(each.url).query)["code"][0] for each in admin.replies if "/callback?" in each.url)
    secrets = [ANY_OAUTH_TOKEN, ANY_TOKEN_FOR_GIT, token, client_secret, code, PASSWORD, link.split("/")[-2], key]
    secrets += [composition.variables[each] for each in ("DOCSREVIEW_SECRET_KEY", "POSTGRES_PASSWORD")]
    # These two are shown to an admin, who has to copy them, and a reply sets each cookie.
    shown_at = {unseal_with(key, sealed_hook): "/settings/pull-requests/", invitation.split("/")[-2]: "/invitations/"}
    shown_at |= {each.session.cookies["docsreview_session"]: "page " for each in (admin, guest)}
    places = everything_kept(composition, [admin, guest])
    assert " push " in places["git.log"]
    assert "gunicorn" in places["arguments"]
    assert sealed_hook in places["the database"]
    for place, text in places.items():
        expected = [secret for secret, page in shown_at.items() if page in place]
        assert [each for each in (*secrets, *shown_at) if each in text and each not in expected] == [], place

    events = {role: list(map(json.loads, composition.log(role).splitlines())) for role in SERVICES.keys() - {"migrate"}}
    assert [each for log in events.values() for each in log if each["level"] == "error"] == []
    assert {each["address"] for each in events["web"] if each["message"] == "Request"} == {"127.0.0.1"}
    for role, outcomes in (("scans", ["done", "failed"]), ("publishing", ["done"])):
        assert [each["outcome"] for each in events[role] if each["message"] == "Job ended"][:2] == outcomes

    composition.processes["links"].terminate()
    assert composition.processes["links"].wait() == 0
    assert "No worker serves links" in admin.get("/status/").text
