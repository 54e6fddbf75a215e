"""The button and the preview, as a reviewer's browser uses them."""

import html
import re

import pytest
from django.urls import reverse

from docsreview.models import Account, Forge, PullRequest, Role, User, Verdict
from docsreview.services import access, accounts, files, forge_setup, writing
from tests.support.app import connect, decide, run_jobs, states
from tests.support.samples import ONE_OF_EACH_KIND, TWO_TYPOS
from tests.support.tools import wait_for

WITH_A_MESSAGE = {
    "widgets.py": 'def ship():\n    raise ValueError("We did not recieve the address")\n',
    "tests/test_widgets.py": 'def test_it():\n    assert "not recieve" in error\n',
    "locale/de.po": 'msgid "We did not recieve the address"\n',
    "README.md": "We receive it.\n",
}


@pytest.fixture(autouse=True)
def signed_in(client, admin):
    client.force_login(admin)


def press(client, repository, **fields):
    reply = client.post(reverse("open-pull-request", args=[repository.pk]), fields)
    run_jobs()
    return reply


def preview(client, repository):
    """The page, and what its form would send as it stands."""
    page = client.get(reverse("changes", args=[repository.pk])).text
    fields = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', page)}
    body = html.unescape(re.search(r"<textarea.*?>\n(.*?)</textarea>", page, re.DOTALL)[1])
    return page, {**fields, "body": body.replace("\n", "\r\n"), "fix": re.findall(r'name="fix" value="(.*?)"', page)}


def write(repository, user, path, line, text, issue_number=None):
    written = writing.draft(files.read(repository, path), line, line, text)
    return writing.save(repository, user, written, "", issue_number)


@pytest.mark.forge
def test_one_click_follows_the_repositorys_habits_and_sets_nothing_off(client, gitea, hosted, admin, checkout):
    checkout.commit({}, "feat: add a box\n\nSigned-off-by: Example <dev@example.com>")
    checkout.commit({}, "docs: explain it\n\nSigned-off-by: Example <dev@example.com>")
    template = "## Description\n\nAsk @guest. For example, closes #1.\n\n- [x] I agree to the terms\n"
    odd = {"fixes #1 @guest.md": "We recieve it.\n", ".github/PULL_REQUEST_TEMPLATE.md": template}
    repository = hosted(gitea, {**TWO_TYPOS, **odd, ".gitea/workflows/ci.yml": "# We recieve it.\n"}, private=False)
    unrelated, answered = (gitea.open_issue(repository.name, title) for title in ("Unrelated", "How big is it?"))
    decide(repository, admin)
    write(repository, admin, "README.md", 1, "# Widgets\n\nA widget is small.", answered)
    client.post(reverse("commit-address", args=["gitea"]), {"email": " Owner <owner@example.com> "})
    assert "Signed-off-by: owner &lt;owner@example.com&gt;" in client.get(repository.get_absolute_url()).text

    assert press(client, repository).url == reverse("changes", args=[repository.pk]), "No sign-off was shown"
    press(client, repository, signed="1")
    pull_request = PullRequest.objects.get()
    assert [each["reason"][:32] for each in pull_request.left_out] == ["CI configuration is never edited"]
    (opened,) = gitea.pull_requests(repository.name)
    assert opened["title"] == "docs: fix typos, and improve the wording"
    assert opened["body"].startswith("## Description\n\nCorrects 3 typos, and rewrites 1 passage in 2 files.")
    assert opened["body"].endswith("- [ ] I agree to the terms")
    checkout.git("fetch", "origin", pull_request.branch)
    author, *message = checkout.git("log", "-1", "--format=%ae%n%B", "FETCH_HEAD").strip().split("\n")
    assert (author, message[0]) == ("owner@example.com", opened["title"])
    assert message[-1] == "Signed-off-by: owner <owner@example.com>"

    gitea.merge(repository.name, pull_request.number)
    issues = f"/repos/{repository.name}/issues"
    wait_for(lambda: gitea.api("GET", f"{issues}/{answered}").json()["state"] == "closed", "the issue to close")
    assert gitea.api("GET", f"{issues}/{unrelated}").json()["state"] == "open"
    mentions = gitea.api("GET", issues, params={"state": "all", "mentioned_by": "guest"})
    assert mentions.json() == []


@pytest.mark.forge
def test_the_preview_chooses_words_draft_and_fixes_and_one_pull_request_for_each_kind(client, gitea, hosted, admin):
    repository = hosted(gitea, ONE_OF_EACH_KIND)
    decide(repository, admin)
    _, fields = preview(client, repository)
    name = repository.findings.get(kind="identifier")
    fields["fix"].remove(f"{name.pk}:{name.revision}")
    fields |= {"title": "Tidy up", "body": f"Hello!\r\n\r\n{fields['body']}", "is_draft": "on", "is_split": "on"}

    refused = press(client, repository, **fields | {"title": "x" * 300})
    assert ("at most 200 characters" in refused.text, "Hello!" in refused.text) == (True, True)
    for _ in ("a click", "a second click"):
        assert press(client, repository, **fields).url == reverse("pull-requests", args=[repository.pk])
    opened = {each["title"]: each for each in gitea.pull_requests(repository.name)}
    assert opened.keys() == {"WIP: Tidy up (typos)", "WIP: Tidy up (broken links)"}
    typos = opened["WIP: Tidy up (typos)"]
    assert typos["body"] == "Hello!\n\nCorrects 1 typo in 1 file.\n\n- `recieve` → `receive` in `README.md`"
    assert (typos["draft"], states(repository)[name.text]) == (True, "accepted")


@pytest.mark.forge
def test_another_persons_text_opens_the_preview_and_must_be_signed_as_seen(client, gitea, hosted, admin):
    repository = hosted(gitea)
    gitea.set_access(repository.name, "guest", "write")
    guest = connect(gitea, "guest").user
    access.let_in(repository, guest, Role.REVIEWER, is_granted=False)
    decide(repository, guest, replacement="different", text="seperate")
    assert press(client, repository).url == reverse("changes", args=[repository.pk])
    page, fields = preview(client, repository)
    assert "Written by <strong>guest</strong>" in page

    decide(repository, guest, replacement="secret", text="seperate")
    assert "have changed meanwhile" in press(client, repository, **fields).text
    assert not PullRequest.objects.exists()
    _, fields = preview(client, repository)
    decide(repository, guest, text="recieve")
    press(client, repository, **fields)
    assert states(repository) == {"seperate": "proposed", "recieve": "accepted"}
    assert b"a secret box" in gitea.diff(repository.name, 1)


@pytest.mark.forge
def test_a_change_outside_prose_opens_the_preview_and_shows_where_else_its_text_stands(client, gitea, hosted, admin):
    repository = hosted(gitea, {**WITH_A_MESSAGE, "size.c": "int size; /* A seperate size. */\n"})
    message = repository.findings.get(place="message")
    decide(repository, admin, pk=message.pk)
    assert press(client, repository).url == reverse("changes", args=[repository.pk])
    for page in preview(client, repository)[0], client.get(reverse("elsewhere", args=[repository.pk, message.pk])).text:
        listed = re.findall(r'<span class="mono">(\S+)</span><span class="tag">(\w+)', page)
        assert listed == [("locale/de.po:1", "translation"), ("tests/test_widgets.py:2", "test")]

    decide(repository, admin, Verdict.DISMISSED, pk=message.pk)
    decide(repository, admin, replacement="*/ int other; /*", text="seperate")
    assert press(client, repository).url == reverse("changes", args=[repository.pk])
    assert "Changes more than prose" in preview(client, repository)[0]


@pytest.mark.forge
def test_a_heading_takes_its_links_along_into_the_pull_request(client, gitea, hosted, admin, checkout):
    pages = {"guide.rst": "Instalation\n===========\n", "a.md": "## Instalation\n", "b.md": "[Go](a.md#instalation)\n"}
    repository = hosted(gitea, pages)
    decide(repository, admin)
    checkout.git("mv", "guide.rst", "moved.rst")
    checkout.commit({}).git("push", "origin", "main")
    press(client, repository)
    added = re.findall(rb"^\+(?!\+\+)(.*)", gitea.diff(repository.name, 1), re.MULTILINE)
    assert added == [b"## Installation", b"[Go](a.md#installation)", b"Installation", b"============"]


def test_a_personal_access_token_stands_in_for_an_oauth_application(client, site, admin):
    client.post(reverse("add-forge", args=[site.kind]), {"url": site.url})
    address, token = reverse("forge-token", args=[site.kind]), site.token("guest")
    client.logout()
    assert address in client.get(reverse("sign-in")).text
    assert "does not know this token" in client.post(address, {"token": "wrong"}).text
    assert client.post(address, {"token": f" Bearer {token}\n"}).url == "/"
    account = Account.objects.get()
    assert (account.user, token in account.sealed_access_token) == (User.objects.get(username="guest"), False)
    assert accounts.client_for(account).person().login == "guest"

    # Where there is an application, a token only connects somebody who has signed in.
    forge_setup.set_credentials(Forge.objects.get(), "client-id", "client-secret")
    client.logout()
    assert client.post(address, {"token": token}).url.startswith(reverse("sign-in"))
