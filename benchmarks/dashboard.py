"""Times the dashboard on a generated repository: python benchmarks/dashboard.py FINDINGS [FINDINGS...]

It runs on SQLite in a temporary folder. Pages are timed inside the process, without a network.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django
from django.core.management import call_command

TYPOS = ("recieve", "seperate", "occured", "definately", "accomodate")
FINDINGS_IN_A_FILE = 20


def commit_pages(folder, findings, first_line):
    for number in range(findings // FINDINGS_IN_A_FILE):
        lines = (f"Step {row} will {TYPOS[row % len(TYPOS)]} item {number}.\n\n" for row in range(FINDINGS_IN_A_FILE))
        (folder / f"page{number}.md").write_text(first_line + "".join(lines))
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    for command in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Write pages")):
        subprocess.run(["git", "-C", folder, *command], check=True)


def report(label, action, repeats=1):
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        reply = action()
        durations.append(time.perf_counter() - start)
        assert getattr(reply, "status_code", 200) == 200
    print(f"  {label:32}{statistics.median(durations) * 1000:10,.0f} ms", flush=True)


def measure(folder, findings, user):
    from django.test import Client

    from docsreview.models import Verdict
    from docsreview.services import repositories, scanning, triage

    folder.mkdir()
    commit_pages(folder, findings, "")
    (repository,) = repositories.add_from_command_line([str(folder)])

    def scan():
        scanning.run_scan(scanning.request_scan(repository).pk)

    print(f"{findings:,} findings")
    report("First scan", scan)
    assert repository.findings.count() == findings
    report("Rescan, nothing changed", scan)
    commit_pages(folder, findings, "A new first line.\n\n")
    report("Rescan, every finding moved", scan)

    client, address = Client(SERVER_NAME="localhost"), repository.get_absolute_url()
    client.force_login(user)
    ids = list(repository.findings.values_list("pk", flat=True))

    def accept_one():
        fields = {"finding": f"{ids.pop()}:0", "verdict": "accepted"}
        return client.post(f"{address}decide/", fields, headers={"HX-Request": "true"})

    report("Review page", lambda: client.get(address), 15)
    report("Review page, searched", lambda: client.get(address, {"q": "page1"}), 15)
    report("Next finding", lambda: client.get(f"{address}findings/{ids[0]}/"), 15)
    report("One decision", accept_one, 15)
    batch = dict.fromkeys(ids[:5000], 0)
    report(f"Accepting {len(batch):,}", lambda: triage.decide(repository, user, batch, Verdict.ACCEPTED))
    report("Their patch", lambda: client.get(f"{address}fixes.patch"))
    report("Undoing that", lambda: triage.undo(repository, user))


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"DJANGO_SETTINGS_MODULE": "docsreview.settings", "DOCSREVIEW_DATA": f"{folder}/data"}
        os.environ |= {"DATABASE_URL": "", "CELERY_BROKER_URL": "", "DOCSREVIEW_OFFLINE": "1"}
        django.setup()
        call_command("migrate", verbosity=0)
        from docsreview.models import User

        user = User.objects.create_superuser("admin")
        for findings in sys.argv[1:] or ("100", "20000"):
            measure(Path(folder, findings), int(findings), user)


if __name__ == "__main__":
    main()
