"""Times a push from its webhook to updated findings, and counts the rows that it writes.

Each checkout, which needs its whole history, is pushed to a Gitea and added. Each push after that changes ten files
that are chosen by chance, and brings one typo. The time runs from the webhook's arrival to the end of its scan.
"""

import argparse
import contextlib
import random
import statistics
import time
from datetime import datetime
from pathlib import Path

from dashboard_stage import Cluster, git, stage, wait_for

COMMENTS = {".md": "", ".rst": "", ".py": "# ", **dict.fromkeys((".h", ".cc", ".java", ".go", ".rs", ".js"), "// ")}
FACTS = 'id, path, line, "column", text, fix, confidence, message, CAST(evidence AS text), presence, source_line'
FACTS += ", CAST(lines_before AS text), CAST(lines_after AS text), CAST(candidates AS text)"


def note_writes(site):
    """A trigger notes each finding that is written, even with the values that it had."""
    note = "INSERT INTO written VALUES (NEW.id);"
    with contextlib.closing(site.connect()) as database:
        database.execute("CREATE TABLE written (id bigint)")
        action = f"BEGIN {note} END"
        if isinstance(site, Cluster):
            body = f"$$ BEGIN {note} RETURN NULL; END $$"
            database.execute(f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS {body}")
            action = "EXECUTE FUNCTION note()"
        for event in ("INSERT", "UPDATE"):
            database.execute(f"CREATE TRIGGER note_{event} AFTER {event} ON docsreview_finding FOR EACH ROW {action}")


def change_ten_files(clone, chance):
    paths = [clone / each for each in git(clone, "ls-files", "-z").split("\0") if Path(each).suffix in COMMENTS]
    for number, path in enumerate(chance.sample([each for each in paths if not each.is_symlink()], 10)):
        lines = path.read_bytes().splitlines(keepends=True)
        gaps = [row for row, line in enumerate(lines) if not line.strip()] or [0]
        sentence = "The caller will recieve the result." if number == 0 else "The caller is told of the result."
        lines.insert(chance.choice(gaps), f"{COMMENTS[path.suffix]}{sentence}\n".encode())
        path.write_bytes(b"".join(lines))
    git(clone, "commit", "-qam", "Explain the result")


def moment(site, query):
    return datetime.fromisoformat(str(site.value(query)))


def measure(scene, checkout, pushes):
    site, clone, chance = scene.site, scene.folder / checkout.name, random.Random(0)
    git(scene.folder, "clone", "--quiet", "--shared", checkout, clone)
    name = scene.host(clone)
    started = time.monotonic()
    number = site.admin.add_repository(name)
    scene.settle()
    findings = f"SELECT {FACTS} FROM docsreview_finding WHERE repository_id = {number}"
    print(f"\n{checkout.name}: added in {time.monotonic() - started:.1f} s, with {len(site.rows(findings))} findings")
    site.admin.submit(f"/repositories/{number}/settings/webhook/")
    times = []
    for _ in range(pushes):
        change_ten_files(clone, chance)
        before, writes = set(site.rows(findings)), site.value("SELECT count(*) FROM written")
        # Gitea goes on working after a push, and here it shares the machine.
        time.sleep(3)
        git(clone, "push", "--quiet", scene.gitea.git_url(name), "HEAD:refs/heads/main")
        scanned = f"""SELECT finished_at FROM docsreview_scan WHERE "commit" = '{git(clone, "rev-parse", "HEAD")}'"""
        time.sleep(2)
        wait_for(lambda scanned=scanned: site.rows(scanned), "the webhook's scan")
        scene.settle()
        heard = moment(site, "SELECT max(created_at) FROM docsreview_delivery")
        times.append((moment(site, scanned) - heard).total_seconds())
        written = site.value("SELECT count(*) FROM written") - writes
        changed = len(set(site.rows(findings)) - before)
        print(f"  {times[-1]:.2f} s; {changed} findings changed, {written} rows written", flush=True)
    print(f"  Median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--postgresql", action="store_true", help="with Redis, and each role started by itself")
    parser.add_argument("--pushes", type=int, default=7)
    options = parser.parse_args()
    with stage(is_cluster=options.postgresql) as scene:
        note_writes(scene.site)
        for checkout in options.checkouts:
            measure(scene, checkout, options.pushes)


if __name__ == "__main__":
    main()
