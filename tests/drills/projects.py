"""A repository at the forge that a deployment follows, and what must be true of it whatever has happened."""

import re
from collections import Counter

from tests.support.tools import wait_for

TYPOS = ("recieve", "seperate", "occured", "definately", "accomodate")


def pages(first, last):
    """Each has every one of the typos, once."""
    return {
        f"docs/page{number:03}.md": "".join(
            f"Step {row} will {typo} item {number}.\n\n" for row, typo in enumerate(TYPOS)
        )
        for number in range(first, last)
    }


class Project:
    def __init__(self, deployment, forge, checkout, files):
        self.deployment, self.forge, self.checkout = deployment, forge, checkout
        self.name = forge.create_repository(checkout.commit(files))
        self.acknowledged = []
        """Each decision that a reviewer was told is saved: the finding, the revision that they saw, the verdict."""

    def add(self):
        self.id = self.deployment.admin.add_repository(self.name)
        self.path = f"/repositories/{self.id}/"
        return self

    def submit(self, rest, **fields):
        return self.deployment.admin.submit(self.path + rest, **fields)

    def set_up_webhook(self):
        self.deployment.admin.insist(f"{self.path}settings/webhook/")

    def scan(self):
        self.submit("scan/")

    def push(self, files, *options):
        self.checkout.commit(files).git("push", "--quiet", *options, "origin", "HEAD")

    def rows(self, columns, table, condition="true"):
        where = f"repository_id = {self.id} AND {condition}"
        return self.deployment.rows(f"SELECT {columns} FROM docsreview_{table} WHERE {where} ORDER BY id")

    def states(self):
        return Counter(state for (state,) in self.rows("state", "finding"))

    def decide(self, visitor, finding_id, revision, verdict):
        status = visitor.decide(self.id, finding_id, revision, verdict).status_code
        if status == 200:
            self.acknowledged.append((finding_id, revision, verdict))
        return status

    def decide_all(self, text, verdict):
        for finding_id, revision in self.rows("id, revision", "finding", f"text = '{text}' AND state = 'open'"):
            assert self.decide(self.deployment.admin, finding_id, revision, verdict) == 200

    def propose(self):
        assert "/pulls/" in self.submit("pulls/")

    def branches(self):
        return re.findall(r"refs/heads/(docsreview\S+)", self.checkout.git("ls-remote", "--heads", "origin"))

    def proposed_lines(self, number=1):
        """The lines that a pull request adds, by git's own account of its branch."""
        branch = self.forge.pull_requests(self.name)[number - 1]["head"]["ref"]
        self.checkout.git("fetch", "--quiet", "origin")
        return re.findall(r"(?m)^\+(?!\+\+)(.*)", self.checkout.git("diff", f"origin/main...origin/{branch}"))

    def wait_until_scanned(self):
        """Of the checkout's own commit, and with nothing else left to do."""
        head = self.checkout.git("rev-parse", "HEAD").strip()

        def newest():
            scans = self.rows('state, error, "commit"', "scan")
            return self.deployment.is_idle() and (scans[-1][0] == "failed" or scans[-1][2] == head) and scans[-1]

        wait_for(newest, "the scan")
        assert self.rows("state, error", "scan")[-1] == ("done", "")

    def assert_whole(self):
        """Each typo of the checkout is one finding, every decision stands, and the page's counts are true."""
        self.wait_until_scanned()
        expected = [
            (path.relative_to(self.checkout.folder).as_posix(), number, typo)
            for path in self.checkout.folder.glob("**/*.md")
            for number, line in enumerate(path.read_text().splitlines(), 1)
            for typo in TYPOS
            if typo in line
        ]
        assert sorted(self.rows("path, line, text", "finding", "presence = 'present'")) == sorted(expected)
        newest = {finding_id: verdict for finding_id, _, verdict in sorted(self.acknowledged)}
        assert dict(self.rows("id, verdict", "finding", "decision_id IS NOT NULL")) == newest
        for table in ("tally", "fault"):
            counted = Counter()
            for state, places in self.rows("state, places", table):
                counted[state] += places
            assert counted == self.states()
        self.deployment.admin.get(self.path)

    def assert_proposed_once(self, fixes):
        self.deployment.settle()
        assert self.rows("state, error, number, standing, is_shared", "pullrequest") == [("done", "", 1, "open", False)]
        assert [each["state"] for each in self.forge.pull_requests(self.name)] == ["open"]
        assert len(self.branches()) == 1
        assert len(self.proposed_lines()) == self.states()["proposed"] == fixes
