import json
import socket
import threading
import time
from pathlib import Path

import pytest

from docsreview.cli import main
from docsreview.net.probe import Policy, Probe
from docsreview.net.probe.client import is_public, seconds_to_wait
from docsreview.net.probe.pages import is_same_content
from docsreview.net.probe.records import DAY
from tests.checkouts import Checkout
from tests.net.web import Answer, redirect

ARTICLE = '<h1>Care</h1><h2 id="cleaning-the-lens">Cleaning</h2><a name=old></a>'


def test_a_page_that_answers_head_is_not_fetched(web):
    assert web.probe("/").state == "alive"
    assert web.methods() == ["HEAD"]


@pytest.mark.parametrize("refusal", [Answer(404), Answer(405), Answer(403), None])
def test_get_is_tried_when_head_fails(web, refusal):
    web.pages["/"] = lambda request: refusal if request.command == "HEAD" else Answer()
    assert web.probe("/").state == "alive"


@pytest.mark.parametrize(
    ("status", "state"),
    [(404, "broken"), (410, "broken"), *((status, "unverified") for status in (401, 403, 429, 500, 503))],
)
def test_only_404_and_410_are_broken(web, status, state):
    web.pages["/"] = Answer(status)
    assert web.probe("/")[:2] == (state, f"HTTP {status}")


@pytest.mark.parametrize(("statuses", "state"), [([404, 404, 200], "alive"), ([500, 502, 404], "unverified")])
def test_a_flaky_host_is_not_called_broken(web, statuses, state):
    answers = iter(statuses)
    web.pages["/"] = lambda _: Answer(next(answers))
    assert web.probe("/").state == state


def test_each_address_is_asked_once_whatever_its_fragments(web):
    web.pages["/"] = Answer(body=ARTICLE)
    web.run([web.url("/"), web.url("/#old"), web.url("/#new"), web.url("/")])
    assert web.methods() == ["GET"]


def test_no_host_gets_more_than_its_limit_at_once(web):
    together, waiting, most = threading.Barrier(3, timeout=10), [], []

    def answer(request):
        waiting.append(request)
        together.wait()
        most.append(len(waiting))
        together.wait()
        waiting.remove(request)
        together.wait()
        return Answer()

    web.pages |= {f"/{number}": answer for number in range(12)}
    run = web.run([web.url(f"/{number}") for number in range(12)], per_host=3)
    assert {probe.state for probe in run.probes.values()} == {"alive"}
    assert max(most) == 3


def test_retry_after_is_waited_for(web):
    opens = time.monotonic() + 0.9
    web.pages["/"] = lambda _: Answer() if time.monotonic() > opens else Answer(429, headers={"Retry-After": "1"})
    assert web.probe("/").state == "alive"
    assert web.counts["/"] <= 2


def test_retry_after_is_seconds_or_a_date():
    assert seconds_to_wait("120") == 120
    assert seconds_to_wait("Wed, 21 Oct 2015 07:28:00 GMT") < 0
    assert [seconds_to_wait(text) for text in ("", "soon", "²", "9" * 5000)] == [None] * 4


def test_a_host_that_asks_for_a_long_pause_is_left_alone_and_not_blamed(web):
    web.pages |= {f"/{number}": Answer(429, headers={"Retry-After": "3600"}) for number in range(10)}
    run = web.run([web.url(f"/{number}") for number in range(10)], per_host=1)
    assert {(probe.state, probe.failed_days) for probe in run.probes.values()} == {("unverified", 0)}
    assert len(web.requests) == 1


def test_a_timeout_is_unverified(web):
    web.pages["/slow"] = lambda _: web.closing.wait() and None
    known = {web.url("/"): Probe("alive", "HTTP 200")}
    assert web.probe("/slow", timeout=0.3, known=known)[:2] == ("unverified", "it timed out")


def test_the_time_limit_ends_a_run_and_nothing_is_learnt_of_the_rest(web):
    web.pages["/slow"] = lambda _: web.closing.wait() and None
    run = web.run([web.url("/slow")], time_limit=0.05)
    assert (run.probes[web.url("/slow")].state, run.learnt, run.is_complete) == ("unverified", {}, False)


def test_failing_becomes_a_finding_on_the_third_day(web):
    web.pages["/"] = Answer(503)
    known, verdicts = {}, []
    for now in (10 * DAY, 10.5 * DAY, 11 * DAY, 15 * DAY):
        known |= web.run([web.url("/")], known=known, now=now).learnt
        verdicts.append(known[web.url("/")].keeps_failing)
    assert verdicts == [False, False, False, True]
    web.pages["/"] = Answer()
    assert web.probe("/", known=known, now=16 * DAY).failed_days == 0


def test_a_broken_link_stays_so_until_it_answers(web):
    web.pages["/"] = Answer(503)
    assert web.probe("/", known={web.url("/"): Probe("broken", "HTTP 404")}).state == "broken"


def test_a_fresh_result_is_not_asked_again_and_survives_json(web):
    web.pages["/"] = Answer(body=ARTICLE)
    learnt = web.run([web.url("/#old")], now=DAY).learnt
    known = {url: Probe(**json.loads(json.dumps(probe._asdict()))) for url, probe in learnt.items()}
    web.run([web.url("/#old"), web.url("/")], known=known, now=2 * DAY)
    assert len(web.requests) == 1
    assert web.probe("/#new", known=known, now=2 * DAY).fragments == {"old": None, "new": ""}
    web.run([web.url("/")], known=known, now=9 * DAY)
    assert len(web.requests) == 3


def test_a_host_that_does_not_exist_is_broken_when_another_answers(web):
    run = web.run([web.url("/"), web.url("/", "gone.test")])
    assert run.probes[web.url("/", "gone.test")][:2] == ("broken", "its host does not exist")


def test_a_failing_name_server_breaks_nothing(web):
    def resolve(host):
        if host == "gone.test":
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return web.resolve(host)

    run = web.run([web.url("/"), web.url("/", "gone.test")], resolve=resolve)
    assert run.probes[web.url("/", "gone.test")].state == "unverified"


def test_when_the_network_is_down_nothing_is_broken_or_learnt(web):
    web.names.clear()
    run = web.run([web.url("/a"), web.url("/", "other.test")], known={web.url("/"): Probe("alive", "HTTP 200")})
    assert {probe.state for probe in run.probes.values()} == {"unverified"}
    assert (run.learnt, run.is_complete) == ({}, False)


def test_a_network_that_fails_during_the_run_breaks_nothing(web):
    web.pages["/"] = lambda _: web.names.clear() or Answer()
    assert web.run([web.url("/"), web.url("/", "gone.test")]).probes[web.url("/", "gone.test")].state == "unverified"


def test_an_internal_host_does_not_prove_that_the_outside_can_be_reached(web):
    outside = web.url("/", "lantern.docsreview")
    assert web.run([web.url("/"), outside]).probes[outside].state == "unverified"


def test_fragments_are_checked_on_static_pages(web):
    web.pages["/"] = Answer(body=ARTICLE)
    fragments = ("cleaning-the-lens", "cleaning-the-lenses", "old", "top", "/route", "prices")
    (probe,) = web.run(web.url(f"/#{fragment}") for fragment in fragments).probes.values()
    missing = {fragment: near for fragment, near in probe.fragments.items() if near is not None}
    assert missing == {"cleaning-the-lenses": "cleaning-the-lens", "prices": ""}


@pytest.mark.parametrize(
    "answer",
    [
        Answer(body='<div id="app"></div><script src="app.js"></script>'),
        Answer(body='<h2>Prices</h2><script src="anchors.js"></script>'),
        Answer(body=ARTICLE + '<script>tabs(["prices"])</script>'),
        Answer(body=ARTICLE, headers={"Content-Type": "application/pdf"}),
        Answer(body=ARTICLE + " " * 5000),
    ],
    ids=["application", "anchors by script", "named in a script", "not HTML", "too large"],
)
def test_fragments_are_not_judged_where_the_page_may_have_more(web, answer):
    web.pages["/"] = answer
    probe = web.probe("/#prices", most_bytes=2000)
    assert (probe.state, probe.fragments) == ("alive", {"prices": None})


def test_only_a_permanent_redirect_offers_the_new_address(web):
    web.pages |= {"/new/a": Answer(), "/old/a": redirect(301, "/new/a"), "/now/a": redirect(302, "/old/a")}
    assert [web.probe(path).moved_to for path in ("/old/a", "/now/a")] == [web.url("/new/a"), None]


@pytest.mark.parametrize(
    ("new", "is_same"),
    [
        ("https://example.org/docs/setup", True),
        ("https://new.example.org/manual/setup.html", True),
        ("http://example.org/docs/setup/", False),
        ("https://example.org/", False),
        ("https://example.org/docs/3.1/setup", False),
        ("https://example.org/en-us/docs/setup", False),
        ("https://example.org/login/docs/setup", False),
        ("https://example.org/docs/setup?from=old", False),
        ("https://example.org/a)[b](c/setup", False),
    ],
)
def test_a_redirect_counts_as_a_move_only_to_the_same_content(new, is_same):
    assert is_same_content("http://example.org/docs/setup", new) is is_same


def test_redirects_are_followed_to_a_dead_end_but_not_for_ever(web):
    web.pages |= {"/moved": redirect(301, "/gone"), "/loop": redirect(302, "/loop"), "/odd": redirect(301, "http://[")}
    states = [web.probe(path, most_redirects=2).state for path in ("/moved", "/loop", "/odd")]
    assert states == ["broken", "unverified", "unverified"]
    assert web.counts["/loop"] == 9


def test_a_forges_404_is_broken_only_when_its_api_shows_the_repository(web):
    web.pages["/api/team/open"] = Answer()
    paths = ("/team/open/blob/main/a", "/team/open/blob/main/b", "/team/open/settings", "/team/closed/blob/main/a")
    urls = [web.url(path, "forge.test") for path in paths]
    run = web.run(urls, forges={"forge.test": web.url("/api/{owner}/{name}", "forge.test")})
    assert [run.probes[url].state for url in urls] == ["broken", "broken", "unverified", "unverified"]
    assert (web.counts["/api/team/open"], run.probes[urls[3]].failed_days) == (1, 0)


@pytest.mark.parametrize(
    "host", ["lantern.docsreview", "lantern.docsreview.", "127.0.0.1", "127.1", "2130706433", "[::ffff:127.0.0.1]"]
)
def test_a_private_address_is_never_connected_to_directly_or_by_a_redirect(web, host):
    web.names["lantern.docsreview"] = "127.0.0.1"
    web.pages["/"] = redirect(302, web.url("/inside", host))
    run = web.run([web.url("/inside", host), web.url("/")])
    assert {probe.state for probe in run.probes.values()} == {"skipped"}
    assert web.counts["/inside"] == 0


def test_a_host_is_looked_up_once_so_that_it_cannot_change_its_address(web):
    web.run([web.url(f"/{number}") for number in range(5)])
    assert web.lookups == ["docs.test"]


@pytest.mark.parametrize(
    "address", ["10.0.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "fe80::1", "::1"]
)
def test_addresses_of_local_networks_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "url",
    [
        "https://name:word@lantern.docsreview/",
        "https://lantern.docsreview/a?private_token=1",
        "https://lantern.docsreview/a?b=1&X-Amz-Signature=1",
        "https://lantern.docsreview/a?%74oken=1",
        "https://lantern.docsreview/api/webhooks/1234567/abc",
        "https://docs.example.com/",
        "https://your-domain.com/",
        "http://localhost:8000/",
        "http://jenkins/",
        "ftp://lantern.docsreview/",
        "https://lantern.docsreview:port/",
    ],
)
def test_secrets_and_placeholders_are_refused_before_any_look_up(web, url):
    assert web.run([url]).probes[url].state == "skipped"
    assert web.lookups == []


def test_an_ordinary_address_is_not_refused():
    assert Policy().refusal("https://lantern.docsreview/tokens/guide?page=2&keyword=secret") is None


def test_no_credentials_or_cookies_are_sent_and_a_signed_redirect_is_not_followed(web, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine docs.test login name password word\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    web.pages["/"] = Answer(302, headers={"Location": "/next", "Set-Cookie": "visit=1"})
    web.pages["/next"] = redirect(302, "/file?sig=1")
    web.probe("/")
    assert [request.path for request in web.requests] == ["/", "/next"]
    assert not any(name in request.headers for request in web.requests for name in ("Authorization", "Cookie"))


def test_the_offline_variable_stops_everything(web, monkeypatch):
    monkeypatch.setenv("DOCSREVIEW_OFFLINE", "1")
    assert not web.run([web.url("/")]).is_complete
    assert (web.lookups, web.requests) == ([], [])


@pytest.fixture
def project(web, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCSREVIEW_INTERNAL_HOSTS", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    web.pages |= {"/busy": Answer(503), "/old/a": redirect(308, "/new/a"), "/new/a": Answer(body=ARTICLE)}
    site = web.url("", "127.0.0.1")
    lines = [f"[a]({site}/gone)", "[b](nowhere.md)", f"<{site}/busy>", f"[c]({site}/old/a#old)", f"`{site}/code`"]
    lines.append(f"{site}/silenced <!-- docsreview: ignore -->")
    return str(Checkout(tmp_path / "project").commit({"README.md": "\n\n".join(lines)}).folder)


def test_check_reports_probed_links_after_the_others_and_remembers_them(web, project, capfd):
    assert main(["check", project, "--format", "json"]) == 1
    report = json.loads(capfd.readouterr().out)
    assert [(each["rule"], each["line"], each["fix"]) for each in report["findings"]] == [
        ("broken-link", 3, None),
        ("dead-link", 1, None),
        ("moved-link", 7, web.url("/new/a#old", "127.0.0.1")),
    ]
    assert [(each["line"], each["reason"]) for each in report["unverified"]] == [(5, "HTTP 503")]
    assert web.counts.keys() == {"/gone", "/busy", "/old/a", "/new/a"}

    web.requests.clear()
    main(["check", project])
    assert [line.split(":")[1] for line in capfd.readouterr().out.splitlines()[:-1]] == ["3", "1", "7", "5"]
    assert web.requests == []


@pytest.mark.parametrize("option", ["--offline", "--diff"])
def test_check_probes_nothing_when_offline_or_fixing(web, project, option):
    assert main(["check", project, option]) == 1
    assert web.requests == []


def test_since_probes_only_the_links_that_are_new(web, project, capfd):
    checkout = Checkout.at(Path(project)).commit({})
    checkout.write({"new.md": f"See <{web.url('/lost', '127.0.0.1')}>.\n"})
    assert main(["check", project, "--since=HEAD", "--format=json"]) == 1
    findings = json.loads(capfd.readouterr().out)["findings"]
    assert ([(each["path"], each["rule"]) for each in findings], set(web.counts)) == (
        [("new.md", "dead-link")],
        {"/lost"},
    )
