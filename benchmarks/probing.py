"""Times `docsreview check` and lychee on 2,000 addresses on 50 loopback hosts that answer after 100 ms.

    python benchmarks/probing.py [--lychee PATH] [--rounds N]

A last round makes a fifth of the hosts throttle and a fifth flaky, and counts the links that each tool calls broken
though all exist. It needs an interface that answers on all of 127.0.0.0/8, as Linux has.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import resource
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from docsreview.net.probe import Policy

HOSTS = [f"127.0.0.{number}" for number in range(2, 52)]
PAGES_PER_HOST = 40
DELAY = 0.1
THROTTLED_PER_SECOND = 15


class Host:
    def __init__(self, number):
        self.throttles, self.is_flaky = number % 5 == 0, number % 5 == 1
        self.chance, self.recent = random.Random(number), []

    def status(self, request):
        """None drops the connection."""
        if b" /rough/" not in request:
            return 200
        self.recent = [moment for moment in self.recent if moment > time.monotonic() - 1] + [time.monotonic()]
        if self.throttles and len(self.recent) > THROTTLED_PER_SECOND:
            return 429
        return self.chance.choice([200, 200, 200, 500, 503, None]) if self.is_flaky else 200

    async def talk(self, reader, writer):
        try:
            while status := self.status(await reader.readuntil(b"\r\n\r\n")):
                await asyncio.sleep(DELAY)
                pause = "Retry-After: 1\r\n" if status == 429 else ""
                writer.write(f"HTTP/1.1 {status} -\r\n{pause}Content-Length: 0\r\n\r\n".encode())
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        writer.close()


def serve(sockets):
    async def main():
        servers = [await asyncio.start_server(Host(number).talk, sock=each) for number, each in enumerate(sockets)]
        await asyncio.gather(*(server.serve_forever() for server in servers))

    asyncio.run(main())


def timed(command, folder):
    """Wall time, CPU time and the tool's JSON."""
    variables = {"PATH": os.environ["PATH"], "DOCSREVIEW_INTERNAL_HOSTS": ",".join(HOSTS)}
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=False).stdout
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return time.perf_counter() - started, cpu, json.loads(output)


def counts(name, report):
    """Links called broken, and links left unverified."""
    if name == "docsreview":
        return len(report["findings"]), len(report["unverified"])
    return report["errors"], report["timeouts"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lychee", default=shutil.which("lychee"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    policy = Policy()
    commands = {"docsreview": [sys.executable, "-m", "docsreview.cli", "check", "--no-cache", "--format", "json"]}
    if options.lychee:
        lychee = [options.lychee, "--no-progress", "--format", "json", "--host-concurrency", str(policy.per_host)]
        lychee += ["--max-concurrency", str(policy.at_once), "README.md"]
        commands |= {"lychee": lychee, "lychee, no interval": [*lychee, "--host-request-interval", "0ms"]}

    sockets = [socket.create_server((host, 0)) for host in HOSTS]
    server = multiprocessing.get_context("fork").Process(target=serve, args=(sockets,), daemon=True)
    server.start()
    with tempfile.TemporaryDirectory() as folder:
        for weather, rounds in (("calm", options.rounds), ("rough", 1)):
            sites = ["http://{}:{}".format(*each.getsockname()) for each in sockets]
            links = [f"- [page]({site}/{weather}/{page})\n" for page in range(PAGES_PER_HOST) for site in sites]
            Path(folder, "README.md").write_text("".join(links))
            results = [{name: timed(command, folder) for name, command in commands.items()} for _ in range(rounds)]
            for name in commands:
                wall, cpu = (statistics.median(result[name][column] for result in results) for column in (0, 1))
                broken, unverified = counts(name, results[-1][name][2])
                print(f"{weather:6}{name:20}{wall:6.2f} s, CPU {cpu:.2f} s, {broken} broken, {unverified} unverified")
    server.terminate()


if __name__ == "__main__":
    main()
