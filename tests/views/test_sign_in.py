import html
import io
import re

import pytest
import requests
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from social_django.models import UserSocialAuth

from docsreview.models import Account, AdminLink, User
from docsreview.services import admin_links, forge_setup

PASSWORD = "correct horse battery"
NEW_ADMIN = {"username": "Admin", "password1": PASSWORD, "password2": PASSWORD}


def test_the_link_makes_one_admin_who_can_sign_in_again(app, client):
    link = admin_links.issue()
    assert "too short" in client.post(link, {**NEW_ADMIN, "password1": "x", "password2": "x"}).text
    assert client.post(link, NEW_ADMIN).url == "/"
    assert client.post(link, {**NEW_ADMIN, "username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("Admin", True)]
    client.logout()
    assert "do not match" in client.post("/sign-in/", {"username": "admin", "password": "wrong"}).text
    reply = client.post("/sign-in/", {"username": " admin ", "password": PASSWORD, "next": "//example.com/"})
    assert reply.url == "/"


def test_a_link_expires_and_is_replaced_by_the_next(app, client):
    first, second = admin_links.issue(), admin_links.issue()
    assert (client.get(first).status_code, client.get(second).status_code) == (404, 200)
    AdminLink.objects.update(expires_at=timezone.now())
    assert client.get(second).status_code == 404


def test_a_locked_out_admin_gets_back_in(admin, client):
    with pytest.raises(CommandError, match=r"admins: admin"):
        call_command("adminlink", "nobody")
    output = io.StringIO()
    call_command("adminlink", "ADMIN", stdout=output)
    client.post(output.getvalue().strip(), {"new_password1": PASSWORD, "new_password2": PASSWORD})
    admin.refresh_from_db()
    assert admin.check_password(PASSWORD)


def test_resetting_a_password_makes_nobody_an_admin_and_unblocks_nobody(app, client):
    user, fields = User.objects.create_user("reviewer"), {"new_password1": PASSWORD, "new_password2": PASSWORD}
    client.post(admin_links.issue("reviewer"), fields)
    user.refresh_from_db()
    assert (user.check_password(PASSWORD), user.is_superuser) == (True, False)
    link = admin_links.issue("reviewer")
    User.objects.update(is_active=False)
    assert client.post(link, fields).status_code == 404
    with pytest.raises(CommandError, match="is blocked"):
        call_command("adminlink", "reviewer")


def test_changing_a_password_takes_the_present_one_and_ends_the_other_sessions(app, client):
    user, thief = User.objects.create_user("reviewer", password="present"), Client(REMOTE_ADDR="192.0.2.1")
    for each in (client, thief):
        each.force_login(user)
    fields = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    guesses = [thief.post("/account/password/", {**fields, "old_password": "guess"}).text for _ in range(6)]
    assert ["Too many" in each for each in guesses] == [False] * 5 + [True]
    assert "is changed" in client.post("/account/password/", {**fields, "old_password": "present"}, follow=True).text
    assert thief.get("/").url.startswith("/sign-in/")


def test_only_the_cookie_opens_a_session_and_only_until_it_is_signed_out(admin, client):
    def is_let_in(cookie):
        return Client(headers={"Cookie": f"docsreview_session={cookie}"}).get("/").status_code == 200

    client.force_login(admin)
    cookie = client.cookies["docsreview_session"].value
    assert (is_let_in(cookie), is_let_in(Session.objects.get().pk)) == (True, False)
    client.post("/sign-out/")
    assert not is_let_in(cookie)


@pytest.fixture
def approve(app, client, github):
    """Begins a sign-in and consents at the forge. Returns the address that the forge sends the browser back to."""
    forge_setup.add_forge("github", github.url, *github.register_application("http://testserver/auth/github/callback"))

    def consent():
        page = requests.get(client.post("/auth/github/", {"next": "/account/"}).url, timeout=60)
        return html.unescape(re.search('href="([^"]+)"', page.text)[1])

    return consent


def test_signing_in_through_a_forge_leaves_no_token_with_social_auth(client, approve):
    assert client.get(approve()).url == "/account/"
    assert "Connected as owner" in client.get("/account/").text
    assert not UserSocialAuth.objects.exists()


def test_a_callback_with_another_state_is_refused(client, approve):
    assert "has expired" in client.get(approve() + "x", follow=True).text
    assert not Account.objects.exists()


def test_a_sign_in_begun_by_somebody_else_is_not_attached_to_the_admin(client, approve, admin):
    callback = approve()
    client.force_login(admin)
    assert "has expired" in client.get(callback, follow=True).text
    assert not Account.objects.exists()


def test_declining_at_the_forge_is_explained(client, approve):
    assert "You declined" in client.get(approve() + "&error=access_denied", follow=True).text


def test_a_wrong_client_secret_is_explained(client, approve):
    forge_setup.set_credentials(forge_setup.configured_forges()[0], "client-id", "wrong")
    assert "check its client ID, secret" in client.get(approve(), follow=True).text
