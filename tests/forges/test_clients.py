"""What every forge's client must do, and how failures are told apart."""

from types import SimpleNamespace

import pytest

from docsreview.forges import CLIENTS
from docsreview.forges.api import NotFoundError, RateLimitedError, RefusedError, TokenRefusedError, UnavailableError
from docsreview.forges.github import GitHub
from docsreview.forges.values import Proposal
from tests.support.github_replies import Reply
from tests.support.github_schema import request_faults
from tests.support.samples import TWO_TYPOS
from tests.support.tools import free_port


def client_of(site, login="owner"):
    return CLIENTS[site.kind](site.url, site.token(login))


def test_a_private_repository_is_shown_only_to_those_with_access(site):
    name = site.create_repository()
    found = client_of(site).repository(name)
    assert (found.name, found.is_private, found.can_push) == (name, True, True)
    with pytest.raises(NotFoundError):
        client_of(site, "guest").repository(name)


def test_a_wrong_token_is_refused(site):
    with pytest.raises(TokenRefusedError):
        CLIENTS[site.kind](site.url, "wrong").person()


def test_opening_a_pull_request_twice_gives_the_same_one(site, checkout):
    name, client = site.create_repository(checkout.commit(TWO_TYPOS)), client_of(site)
    checkout.commit({"new.md": "Text.\n"}).git("push", "origin", "main:some/branch")
    proposal = Proposal("some/branch", "main", "A title", "A body")
    assert client.find_pull_request(name, proposal) is None
    assert client.open_pull_request(name, proposal) == client.open_pull_request(name, proposal)
    assert client.find_pull_request(name, proposal._replace(branch="another")) is None


def test_a_pull_request_is_reworded_and_followed_to_its_end(site, checkout):
    name, client = site.create_repository(checkout.commit(TWO_TYPOS)), client_of(site)
    checkout.commit({"new.md": "Text.\n"}).git("push", "origin", "main:branch")
    proposal = Proposal("branch", "main", "A title", "A body", is_draft=True)
    number = client.open_pull_request(name, proposal).number
    assert site.pull_requests(name)[0]["draft"]
    client.reword_pull_request(name, number, "Another title", "Another body")
    assert client.pull_request(name, number)[2:] == ("open", "Another title", "Another body")
    site.edit_pull_request(name, number, state="closed")
    assert client.find_pull_request(name, proposal).state == "closed"
    site.edit_pull_request(name, number, state="open")
    site.merge(name, number)
    assert client.pull_request(name, number).state == client.find_pull_request(name, proposal).state == "merged"


@pytest.mark.parametrize("earlier_name", [None, "renamed"])
def test_forking_twice_gives_the_same_fork_whatever_its_name(site, checkout, earlier_name):
    name, client = site.create_repository(checkout.commit(TWO_TYPOS), private=False), client_of(site, "guest")
    earlier = earlier_name and site.fork(name, "guest", earlier_name)
    found = client.repository(name)
    fork = client.fork(found, "guest")
    assert (found.can_push, fork.parent_id) == (False, found.id)
    assert client.fork(found, "guest").name == fork.name == (earlier or name.replace("owner/", "guest/"))


def test_a_webhook_is_set_once_and_can_be_removed(site):
    name, client = site.create_repository(), client_of(site)
    address = f"http://127.0.0.1:{free_port()}/webhooks/1/"
    client.set_webhook(name, f"{address}other", "secret")
    for secret, count in (("first", 2), ("second", 2), (None, 1)):
        client.set_webhook(name, address, secret)
        assert len(site.webhooks(name)) == count


def test_lists_are_read_page_after_page(site, monkeypatch):
    client = client_of(site)
    one_at_a_time = dict.fromkeys(client.page_size, "1")
    monkeypatch.setattr(type(client), "listing_parameters", one_at_a_time)
    monkeypatch.setattr(type(client), "page_size", one_at_a_time)
    name, _ = site.create_repository(), site.create_repository()
    first, second = client.repositories(1), client.repositories(2)
    assert (first.has_more, len(first.repositories)) == (True, 1)
    assert first.repositories != second.repositories
    addresses = [f"http://127.0.0.1:{free_port()}/{number}" for number in range(3)]
    for address in addresses * 2:
        client.set_webhook(name, address, "secret")
    assert len(site.webhooks(name)) == 3


def test_a_forge_that_is_down_is_named():
    with pytest.raises(UnavailableError, match=r"127\.0\.0\.1:\d+ is not answering"):
        GitHub(f"http://127.0.0.1:{free_port()}", "token").person()


@pytest.mark.parametrize(
    ("status", "message", "headers", "seconds"),
    [
        (403, "Slow down", {"Retry-After": "120"}, 120),
        (429, "Slow down", {}, 60),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (403, "Spent", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1000900"}, 900),
    ],
)
def test_a_rate_limit_says_how_long_to_wait(github, monkeypatch, status, message, headers, seconds):
    monkeypatch.setattr("docsreview.forges.api.time", SimpleNamespace(time=lambda: 1_000_000))
    github.mishaps["GET .*"] = Reply(status, {"message": message}, tuple(headers.items()))
    with pytest.raises(RateLimitedError) as caught:
        client_of(github).person()
    assert caught.value.seconds == seconds


def test_a_refusal_is_not_taken_for_a_rate_limit(github):
    github.mishaps["GET .*"] = Reply(403, {"message": "Resource protected by organization SAML enforcement"})
    with pytest.raises(RefusedError, match="SAML"):
        client_of(github).person()


def test_a_token_does_not_follow_a_redirect_to_another_host(github):
    github.mishaps["GET .*"] = Reply(301, b"", (("Location", github.url.replace("127.0.0.1", "localhost")),))
    with pytest.raises(UnavailableError, match="redirects its API elsewhere"):
        client_of(github).person()


def test_github_itself_has_its_api_on_another_host():
    assert GitHub("https://github.com").api_url() == "https://api.github.com"


def test_the_stand_in_notices_a_request_that_githubs_schema_does_not_allow():
    path = "/repos/owner/name/pulls"
    assert not request_faults("POST", path, {}, {"head": "a", "base": "b"})
    assert request_faults("POST", path, {}, {"head": "a", "base": "b", "titel": "c"})
    assert request_faults("POST", path, {}, {"head": "a"})
    assert request_faults("GET", path, {"state": "any"}, None)
    assert request_faults("GET", "/user/repos", {"limit": "1"}, None)
    assert request_faults("GET", "/user/own/repositories", {}, None)
