from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from docsreview.models import SignInAttempt, User
from docsreview.services import forge_setup, throttle
from docsreview.views.addresses import client_address

PASSWORD = "correct horse battery"
SIGNED_IN, WRONG, THROTTLED = 302, 200, 429


@pytest.fixture(autouse=True)
def people(app):
    for name in ("admin", "other"):
        User.objects.create_user(name, password=PASSWORD)


def sign_in(password="wrong", name="admin", address="192.0.2.1", client=None, **headers):
    fields = {"username": name, "password": password}
    return (client or Client()).post("/sign-in/", fields, REMOTE_ADDR=address, headers=headers)


def fail(count, **how):
    return [sign_in(**how).status_code for _ in range(count)]


def test_five_failures_make_an_address_wait_for_a_quarter_of_an_hour():
    spellings = ("admin", " ADMIN ", "Admin", "\N{FULLWIDTH LATIN SMALL LETTER A}dmin", "admin")
    assert [sign_in(name=name).status_code for name in spellings] == [WRONG] * 5
    reply = sign_in(PASSWORD)
    assert (reply.status_code, "Try again in 15 min" in reply.text) == (THROTTLED, True)
    assert 800 < int(reply["Retry-After"]) <= 900
    assert SignInAttempt.objects.count() == 5, "A refused attempt does not lengthen the wait"
    SignInAttempt.objects.update(created_at=F("created_at") - throttle.WINDOW)
    assert sign_in(PASSWORD).status_code == SIGNED_IN


def test_an_unknown_name_is_answered_alike_and_is_not_stored():
    assert fail(6, name="my-real-password") == [WRONG] * 5 + [THROTTLED]
    assert "my-real-password" not in str(list(SignInAttempt.objects.values()))


def test_signing_in_forgives_only_the_failures_at_ones_own_name():
    fail(4)
    fail(4, name="other")
    assert sign_in(PASSWORD, "other").status_code == SIGNED_IN
    assert (fail(2), fail(2, name="other")) == ([WRONG, THROTTLED], [WRONG, WRONG])


def test_one_address_cannot_try_a_password_on_every_name():
    replies = [sign_in(name=f"name-{number}").status_code for number in range(throttle.TRIES_FOR_A_SOURCE + 1)]
    assert replies == [WRONG] * throttle.TRIES_FOR_A_SOURCE + [THROTTLED]


def test_failures_from_many_addresses_slow_each_of_them_and_lock_nobody_out():
    for number in range(5):
        assert fail(5, address=f"198.51.100.{number}") == [WRONG] * 5
    assert fail(2, address="198.51.100.9") == [WRONG, THROTTLED]
    assert sign_in(PASSWORD).status_code == SIGNED_IN


def test_a_neighbour_at_the_same_address_cannot_lock_out_a_persons_own_browser():
    own, neighbour = Client(), Client()
    for client, name in ((own, "admin"), (neighbour, "other")):
        sign_in(PASSWORD, name, client=client)
        client.post("/sign-out/")
    assert fail(6, client=neighbour)[-1] == sign_in(PASSWORD).status_code == THROTTLED
    assert sign_in(PASSWORD, client=own).status_code == SIGNED_IN
    own.post("/sign-out/")
    assert fail(6, client=own) == [WRONG] * 5 + [THROTTLED]


def test_an_ipv6_network_is_one_source():
    assert [sign_in(address=f"2001:db8::{number}").status_code for number in range(6)][-1] == THROTTLED
    assert sign_in(address="2001:db8:0:1::1").status_code == WRONG


def test_behind_a_proxy_each_client_is_counted_apart_whatever_it_claims(settings):
    settings.PUBLIC_URL = "http://testserver"
    claims = [{"X-Forwarded-For": f"203.0.113.{number}, 192.0.2.1"} for number in range(6)]
    assert [sign_in(address="127.0.0.1", **claim).status_code for claim in claims] == [WRONG] * 5 + [THROTTLED]
    assert sign_in(PASSWORD, address="127.0.0.1", **{"X-Forwarded-For": "192.0.2.2"}).status_code == SIGNED_IN


@pytest.mark.parametrize(
    ("url", "proxies", "peer", "forwarded", "expected"),
    [
        ("", None, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ("http://docs.example", None, "10.0.0.5", "192.0.2.1", "10.0.0.5"),
        ("https://docs.example", None, "10.0.0.5", "203.0.113.1,192.0.2.1", "192.0.2.1"),
        ("https://docs.example", 0, "10.0.0.5", "192.0.2.1", "10.0.0.5"),
        ("https://docs.example", 2, "10.0.0.5", "203.0.113.1, 192.0.2.1, 10.0.0.4", "192.0.2.1"),
        ("https://docs.example", None, "10.0.0.5", "192.0.2.1:50312", "192.0.2.1"),
        ("https://docs.example", None, "10.0.0.5", "[2001:DB8::1]:443", "2001:db8::1"),
        ("https://docs.example", None, "10.0.0.5", "::ffff:192.0.2.1", "192.0.2.1"),
        ("https://docs.example", None, "10.0.0.5", "unknown", "10.0.0.5"),
        ("http://docs.example", None, "", "192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_what_our_own_proxies_wrote_is_believed(rf, settings, url, proxies, peer, forwarded, expected):
    settings.PUBLIC_URL, settings.PROXY_COUNT = url, proxies
    assert client_address(rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})) == expected


def test_tokens_cannot_be_tried_without_end_either(github, client, monkeypatch):
    monkeypatch.setattr(throttle, "TRIES_FOR_A_SOURCE", 2)
    forge_setup.add_forge("github", github.url, "", "")
    replies = [client.post("/auth/github/token/", {"token": "wrong"}).status_code for _ in range(3)]
    assert replies == [WRONG, WRONG, THROTTLED]


@pytest.mark.django_db(transaction=True)
def test_attempts_that_arrive_together_are_all_counted():
    def guess(_):
        try:
            return sign_in().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(guess, range(24)))
    assert set(replies) == {WRONG, THROTTLED}
    assert replies.count(WRONG) <= throttle.TRIES_FOR_A_NAME
