import os
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from docsreview import tasks
from docsreview.models import JobState, Scan, Verdict
from docsreview.services import changes, repositories, scanning
from tests.support.app import decide, rescan, states
from tests.support.findings import unscanned_repository
from tests.support.samples import TWO_TYPOS

README = TWO_TYPOS["README.md"]


def test_a_scan_saves_each_finding_with_its_context(repository):
    finding = repository.findings.get(text="recieve")
    assert (finding.path, finding.line, finding.column, finding.fix) == ("README.md", 3, 10, "receive")
    assert finding.lines_before == ["# Widgets", ""]
    assert finding.source_line == "You will recieve a widget."
    assert finding.lines_after == ["", "Each one comes in a seperate box."]


def test_a_rescan_adds_no_duplicate(repository):
    before = list(repository.findings.order_by("id").values())
    scan = rescan(repository)
    assert (scan.found, scan.added, scan.fixed) == (2, 0, 0)
    assert list(repository.findings.order_by("id").values()) == before


def test_a_rescan_writes_only_the_findings_that_changed(scanned, checkout):
    repository = scanned({"a.md": "We recieve it.\n", "b.md": "You recieve it.\n"})
    # A scan that wrote these rows would put their messages right.
    repository.findings.update(message="untouched")
    checkout.commit({"b.md": "\nYou recieve it.\n", "c.md": "A seperate box.\n"})
    rescan(repository)
    assert [each.path for each in repository.findings.filter(message="untouched")] == ["a.md"]


def test_the_schedule_starts_only_the_scans_that_are_due(app):
    for name, every_hours, age_hours in (("due", 6, 7), ("recent", 6, 5), ("never", 0, 999)):
        repository = unscanned_repository(name)
        repositories.set_routine(repository, every_hours, [])
        repository.scans.update(created_at=timezone.now() - timedelta(hours=age_hours))
    for _ in range(2):
        tasks.start_due_scans()
    assert [scan.repository.name for scan in Scan.objects.filter(state=JobState.QUEUED)] == ["due"]


@pytest.mark.parametrize(
    "change",
    [
        {"README.md": "A new first line.\n\n" + README},
        {"README.md": README.replace("\n", "\r\n")},
        {"README.md": README.replace("a widget", "one widget").replace("Each one", "Each")},
        {"README.md": None, "docs/intro.md": README + "\nThe end.\n"},
        {"README.md": "# Gone\n", "docs/long.md": "Many other words come first.\n\n" * 20 + README},
    ],
    ids=["lines move", "line ends change", "the lines are edited", "the file is renamed", "the text moves elsewhere"],
)
def test_decisions_follow_their_findings(repository, admin, checkout, change):
    decide(repository, admin, text="recieve")
    decide(repository, admin, Verdict.DISMISSED, text="seperate")
    checkout.commit(change)
    assert rescan(repository).added == 0
    assert states(repository) == {"recieve": "accepted", "seperate": "dismissed"}


def test_of_two_identical_lines_each_keeps_its_own_decision(scanned, admin, checkout):
    text = "# One\n\nWe recieve it.\n\nSome text.\n\n# Two\n\nWe recieve it.\n\nOther text.\n"
    repository = scanned({"README.md": text})
    decide(repository, admin, line=3)
    decide(repository, admin, Verdict.DISMISSED, line=9)
    checkout.commit({"README.md": text.replace("recieve", "receive", 1)})
    rescan(repository)
    assert dict(repository.findings.values_list("line", "state")) == {3: "fixed", 9: "dismissed"}


def test_a_fixed_finding_is_marked_and_is_reviewed_anew_when_it_returns(repository, admin, checkout):
    decide(repository, admin, text="recieve")
    checkout.commit({"README.md": README.replace("recieve", "receive")})
    assert rescan(repository).fixed == 1
    assert states(repository) == {"recieve": "fixed", "seperate": "open"}
    checkout.commit(TWO_TYPOS)
    rescan(repository)
    returned = repository.findings.get(text="recieve")
    assert (returned.state, returned.has_regressed) == ("open", True)


@pytest.mark.parametrize("chosen", [{"words": ["recieve", "seperate"]}, {"exclude": ["*.md"]}, {"disable": ["typo"]}])
def test_findings_that_settings_hide_are_not_called_fixed_and_keep_their_decisions(repository, admin, chosen):
    decide(repository, admin, text="recieve")
    repositories.configure(repository, "", chosen)
    assert rescan(repository).fixed == 0
    assert set(states(repository).values()) == {"withdrawn"}
    repositories.configure(repository, "", {})
    rescan(repository)
    assert states(repository) == {"recieve": "accepted", "seperate": "open"}


def test_a_file_that_cannot_be_read_is_listed_and_its_findings_stay(repository, checkout):
    checkout.commit({"README.md": b"\xff\xfe\x00\xd8\x41", "other.md": "We recieve it.\n"})
    scan = rescan(repository)
    assert (scan.state, scan.added, scan.fixed) == (JobState.DONE, 1, 0)
    assert [each["path"] for each in scan.skipped] == ["README.md"]


def test_names_and_text_that_are_not_utf8_are_stored(scanned):
    repository = scanned({os.fsdecode(b"caf\xe9.md"): b"The caf\xe9 will recieve it.\n"})
    finding = repository.findings.get()
    assert (finding.path, finding.source_line) == ("caf\ufffd.md", "The caf\ufffd will recieve it.")


def test_an_empty_repository_is_named_as_the_cause(app, checkout):
    (repository,) = repositories.add_from_command_line([str(checkout.folder)])
    assert "no commits yet" in rescan(repository).error


def test_a_missing_branch_is_named_with_those_that_exist(repository):
    repositories.configure(repository, "trunk", {})
    assert rescan(repository).error == "There is no branch named trunk. Choose another in the settings, such as: main."
    assert set(states(repository).values()) == {"open"}


def test_a_mistake_in_the_repositorys_own_settings_is_named(repository, checkout):
    checkout.commit({".docsreview.toml": "words = ["})
    assert rescan(repository).error.startswith(".docsreview.toml, line 1")


def test_a_folder_that_has_gone_is_named(repository, checkout):
    shutil.rmtree(checkout.folder)
    assert rescan(repository).error.startswith("There is no folder")


def test_a_check_that_takes_too_long_is_ended(repository, settings):
    settings.SCAN_TIMEOUT_SECONDS = 0
    assert "Leave out some paths" in rescan(repository).error


def test_a_deleted_clone_is_rebuilt(repository):
    shutil.rmtree(repository.folder)
    assert rescan(repository).found == 2


def test_a_shallow_detached_checkout_is_scanned(app, checkout, tmp_path):
    checkout.commit({}).commit(TWO_TYPOS)
    checkout.git("clone", "--depth=1", checkout.folder.as_uri(), tmp_path / "shallow")
    checkout.git("-C", tmp_path / "shallow", "checkout", "--detach")
    (repository,) = repositories.add_from_command_line([str(tmp_path / "shallow")])
    assert rescan(repository).found == 2


def test_requests_for_a_scan_join_the_one_that_waits(repository):
    assert scanning.request_scan(repository) == scanning.request_scan(repository)


def test_a_revoked_token_is_named_and_no_decision_is_lost(site, hosted, admin):
    repository = hosted(site)
    decide(repository, admin, text="recieve")
    site.revoke_tokens("owner")
    assert "was revoked or has expired" in rescan(repository).error
    assert states(repository) == {"recieve": "accepted", "seperate": "open"}


def test_a_repository_that_was_renamed_at_its_forge_is_followed(site, hosted):
    repository = hosted(site)
    new_name = f"{repository.name}-renamed"
    site.rename(repository.name, new_name)
    assert rescan(repository).error == ""
    assert repository.name == new_name


def test_a_line_with_hundreds_of_findings_is_not_stored_with_each_and_they_can_still_be_fixed(scanned, admin):
    repository = scanned({"a.md": "Keep them seperate. " * 200})
    assert list(repository.findings.values_list("source_line", flat=True)) == [""] * 200
    decide(repository, admin)
    assert changes.build_patch(repository).data.count(b"separate") == 200
