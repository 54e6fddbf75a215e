"""`docsreview backup` and `restore`."""

import contextlib
import re
import shutil
import sqlite3
import stat
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from docsreview.cli import main
from tests.support.samples import TWO_TYPOS
from tests.support.server import COMMAND, Server
from tests.support.signing_in import NEW_PASSWORD, Person
from tests.support.tools import wait_for

EMBEDDED = {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
# What the reviewer's clicks and the processes' own reports change.
CHANGING = {f"docsreview_{name}" for name in ("decision", "finding", "fault", "tally", "process")} | {"sqlite_sequence"}


def query(folder, sql):
    with contextlib.closing(sqlite3.connect(folder / "docsreview.sqlite3")) as connection:
        return connection.execute(sql).fetchall()


def steady_rows(folder):
    tables = {name for (name,) in query(folder, "SELECT name FROM sqlite_master WHERE type = 'table'")}
    return {name: sorted(query(folder, f"SELECT * FROM {name}"), key=repr) for name in tables - CHANGING}


def test_a_backup_made_while_people_work_restores_the_whole_site(tmp_path, github, checkout, request):
    checkout.commit(TWO_TYPOS)
    name = github.create_repository(checkout)
    server = Server(tmp_path, {**EMBEDDED, "DOCSREVIEW_GITHUB_URL": github.url}).start()
    request.addfinalizer(server.stop)
    admin = Person(server.url)
    admin.submit(server.admin_link, username="admin", **NEW_PASSWORD)
    admin.submit("/auth/github/token/", token=github.token("owner"))
    repository = admin.submit("/add/github/pick/", name=name).url.removeprefix(server.url)
    admin.wait_to_see(f"{repository}overview/", "2 findings in")
    wait_for(lambda: admin.get("/status/").text.count("Alive") == 5, "the five processes to report")

    ((finding,),) = query(server.data, "SELECT id FROM docsreview_finding WHERE text = 'recieve'")
    acknowledged, stopping = [], threading.Event()

    def keep_deciding():
        while not stopping.is_set():
            count = len(acknowledged)
            fields = {"shown": f"{finding}:{count}", "verdict": ("accepted", "dismissed")[count % 2]}
            assert admin.post(f"{repository}decide/", fields, {"HX-Request": "true"}).status_code == 200
            acknowledged.append(count)

    def run(*arguments):
        return subprocess.run([COMMAND, *arguments], env=server.variables, check=True, capture_output=True, text=True)

    with ThreadPoolExecutor(1) as pool:
        reviewer = pool.submit(keep_deciding)
        try:
            wait_for(lambda: len(acknowledged) > 2 or reviewer.done(), "some decisions")
            before = len(acknowledged)
            run("backup", tmp_path)
            after = len(acknowledged)
        finally:
            stopping.set()
        reviewer.result()
    assert after > before, "Nothing was written during the backup"
    (backup,) = tmp_path.glob("docsreview-*.zip")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    server.stop()
    original = steady_rows(server.data)
    shutil.rmtree(server.data)

    run("restore", backup)
    assert steady_rows(server.data) == original
    ((saved,),) = query(server.data, "SELECT count(*) FROM docsreview_decision")
    assert before <= saved <= after + 1
    assert query(server.data, f"SELECT revision FROM docsreview_finding WHERE id = {finding}") == [(saved,)]
    admin.url = server.start().url
    # The session needs the one key, and fetching the private repository the other.
    assert "Your account, admin" in admin.get("/").text
    checkout.commit({"NEWS.md": "It is definately new.\n"})
    checkout.git("push", "--quiet", "origin", "main")
    admin.submit(f"{repository}scan/")
    admin.wait_to_see(f"{repository}overview/", "3 findings in")
    tabs = re.sub(r"<[^>]*>|\s", "", admin.get(f"{repository}overview/").text)
    assert ("2Toreview1Accepted" if saved % 2 else "1Dismissed") in tabs
    assert "Traceback" not in server.output


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = tmp_path / "data"
    for name, value in {**EMBEDDED, "DOCSREVIEW_DATA": str(folder)}.items():
        monkeypatch.setenv(name, value)
    folder.mkdir()
    query(folder, "CREATE TABLE docsreview_repository (name)")
    (folder / "encryption.key").write_text("key")
    return folder


@pytest.fixture
def complaint(capsys):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 2
        return capsys.readouterr().err

    return run


def test_nothing_is_written_over(site, tmp_path, complaint):
    assert main(["backup", str(tmp_path / "one.zip")]) == 0
    assert "exists already" in complaint("backup", tmp_path / "one.zip")
    assert "holds a site already" in complaint("restore", tmp_path / "one.zip")


def test_a_backup_that_would_not_hold_the_site_is_refused(site, tmp_path, complaint, monkeypatch):
    assert "No such file or directory" in complaint("backup", tmp_path / "missing/one.zip")
    (site / "docsreview.sqlite3").write_bytes(b"damaged" * 1000)
    assert "not a database" in complaint("backup", tmp_path)
    (site / "docsreview.sqlite3").unlink()
    assert "There is no database" in complaint("backup", tmp_path)
    monkeypatch.setenv("DATABASE_URL", "postgres://host/name")
    assert "pg_dump" in complaint("backup", tmp_path)
    assert list(tmp_path.iterdir()) == [site]


def test_a_damaged_backup_restores_nothing(site, tmp_path, complaint):
    backup = tmp_path / "one.zip"
    main(["backup", str(backup)])
    whole = backup.read_bytes()
    shutil.rmtree(site)
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("encryption.key", "key")
    flipped = whole[:100] + bytes([whole[100] ^ 1]) + whole[101:]
    for damaged in (b"", whole[:-30], flipped, (tmp_path / "other.zip").read_bytes()):
        backup.write_bytes(damaged)
        assert "is damaged, or is not a backup" in complaint("restore", backup)
    assert "No such file" in complaint("restore", tmp_path / "missing.zip")
    assert [each.name for each in site.iterdir()] == ["serve.lock"]
