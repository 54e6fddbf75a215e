import pytest
from django.db import connection

from docsreview import tasks
from docsreview.errors import UserError
from docsreview.models import Decision, Finding, Repository, Scan, Verdict
from docsreview.services import forge_setup, jobs, repositories, scanning
from docsreview.services.batches import BATCH_SIZE
from tests.support.app import connect, decide, rescan, states
from tests.support.findings import add_findings
from tests.support.samples import TWO_TYPOS
from tests.support.tools import free_port


@pytest.fixture
def loopback_allowed(app, settings):
    settings.INTERNAL_HOSTS = ["127.0.0.1"]


def test_every_spelling_of_a_folder_is_one_repository(app, checkout, monkeypatch):
    checkout.commit({"docs/index.md": "Text.\n"})
    monkeypatch.chdir(checkout.folder)
    spellings = [".", "docs/", "../widgets/", f" {checkout.folder} ", checkout.folder.as_uri()]
    assert {each.name for each in repositories.add_from_command_line(spellings)} == {"widgets"}
    assert Repository.objects.count() == 1


def test_one_bad_source_adds_none(app, checkout, tmp_path):
    with pytest.raises(UserError, match="is not a git repository"):
        repositories.add_from_command_line([str(checkout.folder), str(tmp_path)])
    assert not Repository.objects.exists()


def test_a_page_takes_no_local_path(app, checkout):
    for text in (str(checkout.folder), checkout.folder.as_uri(), "../widgets"):
        with pytest.raises(UserError, match="from the command line"):
            repositories.add_public(text)


def test_a_page_takes_no_address_on_the_servers_own_network(app, github):
    with pytest.raises(UserError, match="private network"):
        repositories.add_public(f"{github.url}/{github.create_repository(private=False)}")


def test_a_public_address_is_scanned_and_later_gains_its_forge(loopback_allowed, site, checkout, admin):
    name = site.create_repository(checkout.commit(TWO_TYPOS), private=False)
    repository = repositories.add_public(f" {site.url}/{name}/ ")
    assert repositories.add_public(f"{site.url}/{name}.git") == repository
    assert rescan(repository).found == 2
    decide(repository, admin)
    assert repositories.add_from_forge(connect(site, "owner", admin), name) == repository
    assert repositories.add_public(f"{site.url}/{name}") == repository
    assert rescan(repository).error == ""
    assert repository.forge
    assert set(states(repository).values()) == {"accepted"}


def test_a_wrong_address_gets_its_cause(loopback_allowed, site, checkout):
    causes = {
        f"{site.url}/{site.create_repository(checkout.commit(TWO_TYPOS))}": "private or does not exist",
        f"{site.url}/{site.create_repository(private=False)}": "no commits yet",
        f"{site.url}/not/a/repository": "There is no git repository at",
        f"http://127.0.0.1:{free_port()}/owner/name": "is not answering",
    }
    for address, cause in causes.items():
        assert cause in rescan(repositories.add_public(address)).error


def test_a_search_reads_every_page_of_the_persons_repositories(app, github):
    for _ in range(230):
        github.list_repository()
    account = connect(github, "owner")
    assert repositories.search_forge(account, "").has_more
    for query in (" WIDGETS-229 ", f"{github.url}/owner/widgets-229.git"):
        assert [each.name for each in repositories.search_forge(account, query).repositories] == ["owner/widgets-229"]


def test_removing_a_repository_removes_its_findings_and_its_clone_but_not_its_source(
    repository, admin, checkout, django_capture_on_commit_callbacks
):
    decide(repository, admin)
    decide(repository, admin, Verdict.DISMISSED)
    add_findings(repository, "wrod", 2 * BATCH_SIZE)
    running = jobs.claim(Scan, scanning.request_scan(repository).pk)
    with django_capture_on_commit_callbacks(execute=True):
        repositories.remove(repository)
    assert not Repository.objects.exists()
    assert not repository.folder.exists()
    with pytest.raises(jobs.SupersededError):
        running.report("Saving findings")
    checkout.git("fsck")

    # It can be added anew while its old rows are still there.
    (again,) = repositories.add_from_command_line([str(checkout.folder)])
    assert rescan(again).added == 2
    for each in (repository, again):
        tasks.purge(each.pk)
    assert list(Repository.with_removed.all()) == [again]
    assert (Finding.objects.count(), Decision.objects.count()) == (2, 0)
    connection.check_constraints()


def test_a_forge_is_set_up_by_environment_variables(app, monkeypatch):
    monkeypatch.setenv("DOCSREVIEW_GITEA_CLIENT_ID", " id ")
    with pytest.raises(UserError, match="DOCSREVIEW_GITEA_URL and DOCSREVIEW_GITEA_CLIENT_SECRET"):
        forge_setup.configured_forges()
    monkeypatch.setenv("DOCSREVIEW_GITEA_URL", "Git.Example.com/")
    for secret in ("first", "second"):
        monkeypatch.setenv("DOCSREVIEW_GITEA_CLIENT_SECRET", secret)
        (forge,) = forge_setup.configured_forges()
        assert (forge.url, forge_setup.credentials(forge)) == ("https://git.example.com", ("id", secret))
