import pytest

from docsreview.engine.settings import parse_settings
from docsreview.models import Verdict
from docsreview.services import dismissals, triage
from tests.support.app import decide, rescan, states
from tests.support.findings import add_findings, unscanned_repository


def by_path(repository):
    return dict(repository.findings.values_list("path", "state"))


def test_rules_apply_to_later_scans_but_not_to_what_was_reopened(scanned, admin, checkout):
    repository = scanned({"a.md": "We recieve it.\n", "old/b.md": "A seperate box.\n"})
    dismissals.add(repository, admin, dismissals.for_path(repository.findings.get(text="seperate"), " .\\old\\ "))
    dismissals.add(repository, admin, dismissals.for_text(repository.findings.get(text="recieve")), "Our word")
    decide(repository, admin, Verdict.OPEN, path="old/b.md")
    checkout.commit({"c.md": "Recieve this.\n", "old/d.md": "It occured here.\n", "e.md": "It occured too.\n"})
    rescan(repository)
    dismissed = {path for path, state in by_path(repository).items() if state == "dismissed"}
    assert dismissed == {"a.md", "c.md", "old/d.md"}
    assert repository.findings.get(path="c.md").decision.reason == "Our word"

    # After the reopening, the rule for the word is undone. That also takes back what the scan did by it.
    triage.undo(repository, admin)
    triage.undo(repository, admin)
    assert {path for path, state in by_path(repository).items() if state == "dismissed"} == {"old/b.md", "old/d.md"}
    assert [rule.scope for rule in dismissals.active(repository)] == ["path"]


def test_removing_a_rule_reopens_what_no_other_covers_and_can_be_undone(admin):
    repository = unscanned_repository()
    (finding,) = add_findings(repository, "teh", path="old/a.md")
    for path in ("b.md", "c.md"):
        add_findings(repository, "Teh", path=path)
    decide(repository, admin, path="c.md")
    dismissals.add(repository, admin, dismissals.for_text(finding))
    dismissals.add(repository, admin, dismissals.for_path(finding, "old"))
    dismissals.remove(repository, admin, dismissals.active(repository).get(scope="word"))
    assert by_path(repository) == {"old/a.md": "dismissed", "b.md": "open", "c.md": "accepted"}
    triage.undo(repository, admin)
    assert (by_path(repository)["b.md"], dismissals.active(repository).count()) == ("dismissed", 2)


def test_an_address_is_dismissed_only_as_it_is_written(admin):
    repository = unscanned_repository()
    findings = [add_findings(repository, text, kind="link")[0] for text in ("api/a", "api/A", "api/ab")]
    dismissals.add(repository, admin, dismissals.for_text(findings[0]))
    assert states(repository) == {"api/a": "dismissed", "api/A": "open", "api/ab": "open"}


def test_the_export_is_a_settings_file_that_the_engine_reads(admin):
    repository = unscanned_repository()
    repository.check_settings = {"words": ["teh"], "exclude": ["old/"]}
    (word,), (link,) = add_findings(repository, "Teh"), add_findings(repository, 'a"b\\c', kind="link")
    dismissals.add(repository, admin, dismissals.for_text(word), 'Why\nexclude = ["*"]\x7f')
    dismissals.add(repository, admin, dismissals.for_text(link))
    dismissals.add(repository, admin, dismissals.for_path(word, "/"))
    assert parse_settings(dismissals.as_toml(repository), "export") == {
        "words": ["teh"],
        "exclude": ["old/"],
        "ignore-urls": ['a"b\\c'],
        "disable": ["misspelling"],
    }


def test_the_engine_follows_an_exported_rule_under_a_path(scanned, admin, checkout):
    repository = scanned({"a.md": "We recieve it.\n", "old/b.md": "We recieve it.\n"})
    dismissals.add(repository, admin, dismissals.for_path(repository.findings.get(path="old/b.md"), "old/"))
    checkout.commit({".docsreview.toml": dismissals.as_toml(repository)})
    rescan(repository)
    assert by_path(repository) == {"a.md": "open", "old/b.md": "withdrawn"}


@pytest.mark.parametrize("path", ["app/[id]/a*.md", "#notes/a.md", "!.md"])
def test_every_offered_path_covers_its_finding(client, admin, path):
    client.force_login(admin)
    (finding,) = add_findings(unscanned_repository(), "teh", path=path)
    offered = client.get(finding.get_absolute_url()).context["folders"]
    assert [dismissals.for_path(finding, each).value for each in offered] == offered != []
