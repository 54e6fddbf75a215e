"""Two workers scan 100 repositories while 20 reviewers work, on PostgreSQL and Redis, with a real Gitea.

The reviewers work on ten of the repositories: they open a list, read and decide two findings, and visit the home page,
with a pause before each request. Meanwhile the other ninety are added at once, and the ten are scanned again after a
push that moves their findings. The idle figures are from before and after that. The exit status is 1 after any error.
"""

import argparse
import random
import re
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from dashboard_stage import git, stage, write_pages

from tests.support.visitors import HTMX

PAGES = ("List", "Finding", "Decision", "Home page")


class Reviewer:
    def __init__(self, visitor, repositories, pause, log):
        self.visitor, self.repositories, self.pause, self.log = visitor, repositories, pause, log
        self.chance = random.Random(visitor.id)

    def ask(self, page, method, path, fields=None, headers=None):
        time.sleep(self.chance.uniform(0, 2 * self.pause))
        phase, started = self.log.phase, time.monotonic()
        reply = self.visitor.send(method, path, fields, headers)
        self.log.times[phase, page].append((time.monotonic() - started) * 1000)
        # Two reviewers of the shared repository can meet at one finding, and the second is told so.
        if reply.status_code not in (200, 409):
            self.log.errors.append(f"{reply.status_code} for {method} {path}")
        return reply

    def work(self):
        while self.log.phase:
            path = f"/repositories/{self.chance.choice(self.repositories)}/"
            listed = re.findall(r'id="row-(\w+)".*?data-id="(\d+)"', self.ask("List", "GET", path).text)
            for _, finding in self.chance.sample(listed, min(2, len(listed))):
                detail = self.ask("Finding", "GET", f"{path}findings/{finding}/", headers=HTMX).text
                shown = re.search(r'name="shown" value="([\d:]+)"', detail)
                if verdicts := re.findall(r'name="verdict" value="(accepted|dismissed)" data-key', detail):
                    fields = {"shown": shown[1], "verdict": self.chance.choice(verdicts)}
                    fields["loaded"] = " ".join(map(":".join, listed))
                    if self.ask("Decision", "POST", f"{path}decide/", fields, HTMX).status_code == 200:
                        self.log.decided.add(int(shown[1].partition(":")[0]))
            self.ask("Home page", "GET", "/")


class Log:
    def __init__(self):
        self.phase, self.times, self.errors, self.decided = "warming", defaultdict(list), [], set()

    def report(self):
        print(f"\n{'Median and 95th percentile, ms':32}{'Idle':>16}{'Scanning':>16}{'Ratios':>14}{'Requests':>14}")
        for page in PAGES:
            idle, busy = (self.times[phase, page] for phase in ("idle", "scanning"))
            (a, b), (c, d) = ((statistics.median(each), statistics.quantiles(each, n=20)[-1]) for each in (idle, busy))
            print(f"{page:32}{a:9.0f}{b:7.0f}{c:9.0f}{d:7.0f}{c / a:8.2f}{d / b:6.2f}{len(idle):8}{len(busy):6}")


def build(scene, options):
    """The names of the repositories at the forge. All have the same files, and so cost the same to scan."""
    source = scene.folder / "source"
    if options.checkout:
        git(scene.folder, "clone", "--quiet", "--shared", options.checkout, source)
    else:
        write_pages(source, 300)
        # A real project's code and docs: this one's.
        git(Path(__file__).parents[1], "checkout-index", "--all", f"--prefix={source}/project/")
        git(source, "add", ".")
        git(source, "commit", "-qm", "Add a project")
    first = scene.host(source)

    def fork(number):
        fields = {"name": f"project-{number}", "organization": scene.gitea.create_organisation()}
        return scene.gitea.api("POST", f"/repos/{first}/forks", json=fields).json()["full_name"]

    with ThreadPoolExecutor(2) as pool:
        return source, [first, *pool.map(fork, range(options.repositories - 1))]


def measure(scene, options):
    site, log = scene.site, Log()
    source, names = build(scene, options)
    reviewed = min(options.reviewed, len(names))
    ids = [site.admin.add_repository(name) for name in names[:reviewed]]
    scene.settle()
    reviewers = []
    for at, visitor in enumerate(site.reviewers):
        own = [ids[0], ids[at % reviewed]]
        for number in own:
            site.admin.submit(f"/repositories/{number}/settings/members/add/", user=visitor.id, role=2, is_granted="on")
        reviewers.append(Reviewer(visitor, own, options.pause, log))
    for page in source.glob("page*.md"):
        page.write_text(f"Read this first.\n\n{page.read_text()}")
    git(source, "commit", "--allow-empty", "-qam", "Move the findings")
    for name in names[:reviewed]:
        git(source, "push", "--quiet", scene.gitea.git_url(name), "HEAD:refs/heads/main")

    with ThreadPoolExecutor(len(reviewers)) as pool:
        working = [pool.submit(each.work) for each in reviewers]
        try:
            time.sleep(5)
            log.phase = "idle"
            idle_use = psutil.cpu_percent(options.idle / 2)
            log.phase, started = "scanning", time.monotonic()
            for name in names[reviewed:] + names[:reviewed]:
                site.admin.add_repository(name)
            scene.settle()
            log.phase, seconds = "idle", time.monotonic() - started
            busy_use = psutil.cpu_percent()
            time.sleep(options.idle / 2)
        finally:
            log.phase = None
    log.errors += [repr(each.exception()) for each in working if each.exception()]
    stored = {number for (number,) in site.rows("SELECT id FROM docsreview_finding WHERE decision_id IS NOT NULL")}
    log.errors += [f"The decision on finding {number} is lost" for number in log.decided - stored]
    log.errors += re.findall(r'.*"level": "(?:warning|error)".*', site.output)

    scans, files = site.rows("SELECT count(*), max(files) FROM docsreview_scan WHERE state = 'done'")[0]
    findings = site.value("SELECT count(*) FROM docsreview_finding")
    print(f"{scans - reviewed} scans of {files:,} files each in {seconds:.0f} s; {findings:,} findings in all")
    print(f"{len(reviewers)} reviewers decided {len(log.decided):,} findings")
    print(f"The cores were {idle_use:.0f}% busy before the scans, and {busy_use:.0f}% during them")
    log.report()
    print(f"\n{len(log.errors)} errors", *log.errors[:20], sep="\n")
    return bool(log.errors)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repositories", type=int, default=100)
    parser.add_argument("--reviewed", type=int, default=10, help="how many of them the reviewers work on")
    parser.add_argument("--reviewers", type=int, default=20)
    parser.add_argument("--pause", type=float, default=1, help="mean seconds before each request of a reviewer")
    parser.add_argument("--idle", type=float, default=30, help="seconds, half before the scans and half after")
    parser.add_argument("--checkout", type=lambda text: Path(text).resolve(), help="what each repository holds")
    options = parser.parse_args()
    with stage(is_cluster=True, reviewers=options.reviewers, workers=("scans", "scans", "publishing")) as scene:
        return measure(scene, options)


if __name__ == "__main__":
    sys.exit(main())
