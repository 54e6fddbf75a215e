"""The site that `dashboard.py` times. Its findings are generated, and saved by the code that saves a scan's."""

import random
import re
import subprocess
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client

from docsreview import tasks
from docsreview.models import Finding, Repository, Scan, State, User
from docsreview.services import jobs, recording, repositories, scanning
from docsreview.services.engine_process import Outcome

REPOSITORIES = 200
FINDINGS_ELSEWHERE = 50
# Each with its kind and its share of the causes.
RULES = {
    "misspelling": ("typo", 45),
    "wrong-word": ("typo", 10),
    "broken-link": ("link", 15),
    "broken-anchor": ("link", 10),
    "unknown-name": ("identifier", 15),
    "unknown-parameter": ("identifier", 5),
}
HTMX = {"HX-Request": "true"}


def reports(count, seed):
    """Half of them have a cause of their own. The others share causes, the commonest of which has some 3 % of all."""
    chance = random.Random(seed)
    for number in range(count):
        cause = f"{seed}x{number}" if number % 2 else str(int((count / 4) ** chance.random()))
        traits = random.Random(cause)
        (rule,) = traits.choices(list(RULES), [share for _, share in RULES.values()])
        text, fix = f"wrod{cause}", f"word{cause}" if traits.random() < 0.9 else None
        place = "message" if chance.random() < 0.02 else "page"
        folder = f"{chance.choice(['docs', 'src', 'src', 'tests'])}/part{chance.randrange(10)}"
        yield {
            "kind": RULES[rule][0],
            "rule": rule,
            "cause": cause,
            "text": text,
            "fix": fix,
            "place": place,
            "path": f"{folder}/page{chance.randrange(count // 300 + 1)}.md",
            "line": number + 4,
            "column": 12,
            "confidence": "sure" if fix and place == "page" and traits.random() < 0.5 else "likely",
            "message": f"{text} is not a word",
            "candidates": [f"ward{cause}"],
            "evidence": [{"label": "Used elsewhere", "text": f"word{cause}", "path": "README.md", "line": 1}],
            "source_line": f"It has the {text} of step {number}, in a sentence of an ordinary length.",
            "lines_before": ["A line of the paragraph above, about as long as lines are."] * 3,
            "lines_after": ["A line of the paragraph below, about as long as lines are."] * 3,
        }


def save_scan(repository, findings):
    claim = jobs.claim(Scan, repository.scans.create(branch="main", commit="0" * 40).pk)
    recording.record(claim, Outcome(findings, [], list(RULES), len(findings) // 10))
    claim.finish()
    repository.last_scan = claim.job
    repository.save()


class Site:
    def __init__(self, count):
        call_command("migrate", verbosity=0)
        for number in range(REPOSITORIES):
            self.repository = Repository.objects.create(name=f"team/project-{number}", key=str(number))
            if number < REPOSITORIES - 1:
                save_scan(self.repository, list(reports(FINDINGS_ELSEWHERE, number)))
        # The newest scan adds a tenth.
        self.reports = list(reports(count, "main"))
        save_scan(self.repository, self.reports[: count * 9 // 10])
        save_scan(self.repository, self.reports)
        assert self.repository.findings.count() == count
        if connection.vendor == "postgresql":
            # As autovacuum would have by the time that a reviewer comes.
            connection.cursor().execute("VACUUM ANALYZE")

        user = User.objects.create_user("reviewer")
        for repository in Repository.objects.all():
            repository.memberships.create(user=user, role=2, is_granted=True)
        self.client, self.address = Client(SERVER_NAME="localhost"), self.repository.get_absolute_url()
        self.client.force_login(user)
        self.loaded = " ".join(map(":".join, re.findall(r'id="row-(\w+)".*?data-id="(\d+)"', self.get("").text)))
        # The widest fault would be thousands of decisions at one size and dozens at the other.
        narrow = (
            self.repository.faults.filter(fixable_places=1, places=1).order_by("id").values_list("cause", flat=True)
        )
        self.causes = list(narrow[:400])

        fault = self.repository.faults.filter(fixable_places__gte=10).order_by("places", "id").first()
        self.ten = list(self.repository.findings.filter(state=State.OPEN, cause=fault.cause)[:10])

        self.repeated = {
            "List": self.page(""),
            "Filter by kind": self.page("?kind=link"),
            "Filter by rule": self.page("?rule=unknown-name"),
            "Filter by confidence": self.page("?confidence=likely"),
            "Filter by path, a quarter": self.page("?path=docs/"),
            "Filter by path, a fortieth": self.page("?path=docs/part3/"),
            "Filter by new": self.page("?new=1"),
            "Decision, one place": self.decision,
            "Decision, a fault of ten places": self.decision_on_ten,
            "Home page": lambda: lambda: self.get("", "/"),
            "Search, many matches": self.page("?q=part3"),
            "Search, few matches": self.page("?q=wrodmainx777"),
        }
        self.single = {
            "Accepting 5,000 with one key": self.accept_many,
            "Undoing that": lambda: lambda: self.post("undo/", {}),
            "Overview": self.page("overview/"),
            "Saving a rescan, nothing changed": lambda: self.rescan(0),
            "Saving a rescan, one in a hundred moved": lambda: self.rescan(count // 100),
            "A whole rescan of 20,000 unchanged findings": self.whole_rescan,
        }

    def get(self, rest, address=None):
        reply = self.client.get((address or self.address) + rest)
        assert reply.status_code == 200
        return reply

    def post(self, rest, fields):
        reply = self.client.post(self.address + rest, fields, headers=HTMX)
        assert reply.status_code in (200, 302), reply.text

    def page(self, rest):
        return lambda: lambda: self.get(rest)

    def decision(self):
        """As the page sends it. The reply has the changed row, the counts, and the next fault in detail."""
        finding = self.repository.findings.get(state=State.OPEN, cause=self.causes.pop())
        loaded = f"{finding.cause}:{finding.pk} {self.loaded}"
        fields = {"shown": f"{finding.pk}:{finding.revision}", "verdict": "accepted", "loaded": loaded}
        return lambda: self.post("decide/", fields)

    def decision_on_ten(self):
        """The same ten places each time, reopened in between."""
        self.post("decide/", {"finding": self.references(), "verdict": "open", "loaded": self.loaded})
        ticked = self.references()
        fields = {"shown": ticked[0], "finding": ticked, "listed": ticked, "verdict": "accepted"}
        return lambda: self.post("decide/", {**fields, "loaded": f"{self.ten[0].cause}:{self.ten[0].pk} {self.loaded}"})

    def references(self):
        places = Finding.objects.filter(pk__in=[each.pk for each in self.ten])
        return [f"{number}:{revision}" for number, revision in places.values_list("pk", "revision")]

    def accept_many(self):
        """Leaves exactly 5,000 sure findings to review, spread over the whole table."""
        sure = list(self.repository.findings.filter(state=State.OPEN, confidence="sure").values_list("pk", flat=True))
        random.Random(0).shuffle(sure)
        for start in range(5000, len(sure), 5000):
            Finding.objects.filter(pk__in=sure[start : start + 5000]).update(confidence="likely")
        assert len(sure) >= 5000, "Ask for 15,000 findings or more"
        return lambda: self.post("accept-sure/", {"scan": self.repository.last_scan_id})

    def rescan(self, moved):
        findings = [{**each, "line": each["line"] + (at < moved)} for at, each in enumerate(self.reports)]
        return lambda: save_scan(self.repository, findings)

    def whole_rescan(self):
        """Of a real git repository, with git and the engine."""
        folder = Path(settings.DATA_FOLDER, "pages")
        folder.mkdir()
        typos = ("recieve", "seperate", "occured", "definately", "accomodate") * 4
        for number in range(1000):
            lines = (f"Step {row} will {typo} item {number}.\n\n" for row, typo in enumerate(typos))
            (folder / f"page{number}.md").write_text("".join(lines))
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
        for command in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Write pages")):
            subprocess.run(["git", "-C", folder, *command], check=True)
        (repository,) = repositories.add_from_command_line([str(folder)])

        def scan():
            tasks.scan(scanning.request_scan(repository).pk)

        scan()
        assert repository.findings.count() == 20_000
        return scan
