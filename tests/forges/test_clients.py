"""What every forge's client must do, and how failures are told apart."""

import pytest

from docsreview.forges import CLIENTS
from docsreview.forges.api import NotFoundError, RateLimitedError, TokenRefusedError, UnavailableError
from docsreview.forges.github import GitHub
from docsreview.forges.values import Proposal
from tests.support.github import Reply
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
    assert client.find_pull_request(name, "some/branch", "main") is None
    proposal = Proposal("some/branch", "main", "A title", "A body")
    assert client.open_pull_request(name, proposal) == client.open_pull_request(name, proposal)
    assert client.find_pull_request(name, "another", "main") is None


def test_a_forge_that_is_down_is_named():
    with pytest.raises(UnavailableError, match=r"127\.0\.0\.1:\d+ is not answering"):
        GitHub(f"http://127.0.0.1:{free_port()}", "token").person()


def test_a_rate_limit_says_how_long_to_wait(github):
    github.mishaps["GET .*"] = Reply(403, {"message": "Slow down"}, (("Retry-After", "120"),))
    with pytest.raises(RateLimitedError, match="Try again in 2 min"):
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
