"""Times all else that people wait for, over HTTP, from adding a repository to removing it.

Each source is a checkout with its whole history, or a number of findings to generate. Meanwhile a reviewer of another
repository decides four times a second, and their slowest decision shows whether a step holds others up.
"""

import argparse
import contextlib
import html
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from dashboard_stage import stage, wait_for, write_pages


class Bystander:
    def __init__(self, scene):
        self.visitor, self.times, self.is_over = scene.site.reviewers[0], [], threading.Event()
        self.repository = scene.site.admin.add_repository(scene.host(write_pages(scene.folder / "other", 1)))
        member = {"user": self.visitor.id, "role": 2, "is_granted": "on"}
        scene.site.admin.submit(f"/repositories/{self.repository}/settings/members/add/", **member)
        scene.settle()
        self.finding = scene.site.value("SELECT id FROM docsreview_finding")

    def work(self):
        revision = 0
        while not self.is_over.wait(0.25):
            started = time.monotonic()
            reply = self.visitor.decide(self.repository, self.finding, revision, ("dismissed", "open")[revision % 2])
            assert reply.status_code == 200, reply.text
            self.times.append(time.monotonic() - started)
            revision += 1

    @contextlib.contextmanager
    def timed(self, step):
        started, seen = time.monotonic(), len(self.times)
        yield
        seconds, ended = time.monotonic() - started, len(self.times)
        wait_for(lambda: len(self.times) > ended, "the other reviewer")
        print(f"  {step:44}{seconds:7.2f} s{max(self.times[seen:]):12.2f} s", flush=True)


def measure(scene, timed, checkout, fixes):
    site, admin, name = scene.site, scene.site.admin, scene.host(checkout)
    print(f"\n{checkout.name:46}{'Time':>9}{'Bystander':>14}")
    with timed("Adding it, until its findings are saved"):
        number = admin.add_repository(name)
        scene.settle()
    path, own = f"/repositories/{number}/", f"FROM docsreview_finding WHERE repository_id = {number}"
    with timed(f"The review page, of {site.value(f'SELECT count(*) {own}'):,} findings"):
        admin.get(path)
    for export in ("findings.csv", "findings.sarif"):
        with timed(export):
            admin.get(path + export)
    with timed("A scan that finds nothing new"):
        admin.submit(f"{path}scan/")
        scene.settle()

    fixable = f"SELECT id, revision {own} AND fix IS NOT NULL AND place IN ('page', 'comment', 'docstring')"
    chosen = [f"{each}:{revision}" for each, revision in site.rows(f"{fixable} ORDER BY confidence DESC, id")[:fixes]]
    with timed(f"Accepting {len(chosen):,}"):
        admin.submit(f"{path}decide/", finding=chosen, verdict="accepted")
    for step in ("The preview", "The preview again"):
        with timed(step):
            page = admin.get(f"{path}changes/").text
    with timed("The patch"):
        admin.get(f"{path}fixes.patch?partial")
    ticked = [html.unescape(each) for each in re.findall(r'name="fix" value="([^"]+)"', page)]
    with timed(f"A pull request with {len(ticked):,} fixes"):
        admin.submit(f"{path}pulls/", previewed="1", signed="1", fix=ticked)
        scene.settle()
    assert len(scene.gitea.pull_requests(name)) == 1

    with timed("Removing it"):
        admin.submit(f"{path}settings/remove/", name=name)
    with timed("Its rows are gone, in the background"):
        while site.rows(f"SELECT 1 FROM docsreview_repository WHERE id = {number}"):
            time.sleep(0.1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", metavar="CHECKOUT_OR_NUMBER")
    parser.add_argument("--postgresql", action="store_true", help="with Redis, and each role started by itself")
    parser.add_argument("--fixes", type=int, default=1000)
    options = parser.parse_args()
    with stage(is_cluster=options.postgresql, reviewers=1) as scene, ThreadPoolExecutor() as pool:
        bystander = Bystander(scene)
        working = pool.submit(bystander.work)
        try:
            for source in options.sources:
                checkout = write_pages(scene.folder / source, int(source)) if source.isdecimal() else Path(source)
                measure(scene, bystander.timed, checkout.resolve(), options.fixes)
        finally:
            bystander.is_over.set()
            working.result()


if __name__ == "__main__":
    main()
