"""Times the dashboard with 1,000 and with 100,000 findings in one repository, among 200 repositories.

    python benchmarks/dashboard.py                 on SQLite
    python benchmarks/dashboard.py --postgresql    on a PostgreSQL server that it starts and stops

Each size has a database and a process of its own. The two take turns, request by request, so that other work on the
machine weighs on both alike. Requests go through all of Django, but through no network.
"""

import argparse
import contextlib
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import django

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.support.daemons import running_postgresql

WARM_UP = 5


def serve(pipe, folder, server, findings):
    """Builds a site, then times each step that it is sent. A step prepares, and returns what is to be timed."""
    name = f"site{findings}"
    if server:
        import psycopg

        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
    os.environ |= {"DJANGO_SETTINGS_MODULE": "docsreview.settings", "DOCSREVIEW_DATA": f"{folder}/{name}"}
    os.environ |= {"DATABASE_URL": server and f"{server}/{name}", "CELERY_BROKER_URL": "", "DOCSREVIEW_OFFLINE": "1"}
    django.setup()
    from dashboard_site import Site

    site = Site(findings)
    pipe.send((list(site.repeated), list(site.single)))
    for label in iter(pipe.recv, None):
        action = (site.repeated | site.single)[label]()
        start = time.perf_counter()
        action()
        pipe.send((time.perf_counter() - start) * 1000)


def time_step(pipe, label):
    pipe.send(label)
    return pipe.recv()


def compare(folder, server, sizes, repeats):
    pipes, processes = [], []
    for findings in sizes:
        ours, theirs = multiprocessing.Pipe()
        processes.append(multiprocessing.Process(target=serve, args=(theirs, folder, server, findings), daemon=True))
        processes[-1].start()
        theirs.close()
        pipes.append(ours)
    _, (repeated, single) = (pipe.recv() for pipe in pipes)

    print(f"{'PostgreSQL' if server else 'SQLite'}, {repeats} requests each, load {os.getloadavg()[0]:.1f}\n")
    print(f"{'Median and 95th percentile, ms':34}{sizes[0]:>16,}{sizes[1]:>16,}{'Ratios':>14}")
    for label in repeated:
        rounds = [[time_step(pipe, label) for pipe in pipes] for _ in range(WARM_UP + repeats)][WARM_UP:]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        highs = [statistics.quantiles(times, n=20)[-1] for times in zip(*rounds, strict=True)]
        columns = "".join(f"{median:9.1f}{high:7.1f}" for median, high in zip(medians, highs, strict=True))
        print(f"{label:34}{columns}{medians[1] / medians[0]:8.2f}{highs[1] / highs[0]:6.2f}", flush=True)
    print(f"\nOnce, with {sizes[1]:,} findings, ms")
    for label in single:
        print(f"{label:50}{time_step(pipes[1], label):9,.0f}", flush=True)
    print(f"\nLoad {os.getloadavg()[0]:.1f}")
    for pipe, process in zip(pipes, processes, strict=True):
        pipe.send(None)
        process.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--findings", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        server = stack.enter_context(running_postgresql()).url("").rstrip("/") if options.postgresql else ""
        compare(folder, server, (1000, options.findings), options.repeats)


if __name__ == "__main__":
    main()
