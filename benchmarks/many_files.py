"""A repository of 200,000 files, through `docsreview check` or through a scan of the dashboard.

    python benchmarks/many_files.py {check,scan} [--files N]

It is generated: packages of Markdown, Python, Java and Go, each file with its own names, and a fault in one of 100.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from measuring import CHECK, SETTLING_SECONDS, cost_of, findings_in, phrase

FILES_IN_A_FOLDER = 50
FAULTS = ("Keep the two seperate.", "See [the notes](notes.md).", "Rinse the the lid before you fill it.")
PAGE = """# The {words}

This page tells how the {words} works, and when to call `{next_name}`. {fault}

## Usage

Read [the next page]({next_page}#usage) first, and then [the start of this one](#the-{slug}).

```python
{next_name}(size=2)
```
"""
SOURCES = {
    "py": 'def {name}(size):\n    """Fills the {words}. {fault}\n\n    Args:\n        size: In cups.\n    """\n'
    '    if size < 0:\n        raise ValueError("The size must not be negative")\n    return size * {number}\n',
    "java": "/** Holds the {words}. {fault} */\npublic class {Name} {{\n  /**\n   * Fills a {{@link {Name}}}.\n"
    "   * @param size in cups\n   */\n  public int fill(int size) {{ return size * {number}; }}\n}}\n",
    "go": "package parts\n\n// {Name} fills the {words}. {fault}\nfunc {Name}(size int) int {{\n"
    "\treturn size * {number}\n}}\n",
}
SUFFIXES = ("md", *SOURCES)


def path_of(number: int) -> str:
    folder = number // FILES_IN_A_FOLDER
    return (
        f"packages/{'-'.join(phrase(folder // 40)[:3])}/part{folder}/{'_'.join(phrase(number))}.{SUFFIXES[number % 4]}"
    )


def text_of(number: int, count: int, is_faulty: bool) -> str:
    words = phrase(number)
    return SOURCES.get(SUFFIXES[number % 4], PAGE).format(
        number=number,
        words=" ".join(words),
        slug="-".join(words),
        name="_".join(words),
        Name="".join(map(str.title, words)),
        next_name="_".join(phrase(number + 1)),
        next_page=os.path.relpath(path_of((number + 4) % count), os.path.dirname(path_of(number))),
        fault=FAULTS[number % 3 if number % 4 == 0 else 0] if is_faulty else "",
    )


def commit(folder: Path, files: Iterable[tuple[str, str]], *, is_first: bool = False) -> None:
    stream = ["commit refs/heads/main\ncommitter Benchmark <benchmark@example.com> 0 +0000\ndata 0\n"]
    stream += [] if is_first else ["from refs/heads/main^0\n"]
    stream += (f"M 100644 inline {path}\ndata {len(text)}\n{text}" for path, text in files)
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)


def commit_ten_faults(folder: Path, count: int) -> None:
    commit(folder, ((path_of(number), text_of(number, count, True)) for number in range(1, 11)))


def time_check(folder: Path, count: int) -> None:
    def check_out() -> None:
        subprocess.run(["git", "-C", folder, "reset", "--quiet", "--hard"], check=True)
        time.sleep(SETTLING_SECONDS)

    def report(title: str, *options: str) -> None:
        cost = cost_of(*CHECK, folder, *options)
        print(f"{title}: {cost}, {cost.cpu_seconds:.0f} s of CPU, {len(findings_in(cost)):,} findings", flush=True)

    check_out()
    report("First check")
    commit_ten_faults(folder, count)
    check_out()
    report("Check after ten files changed")
    report("Check with --since", "--since", "HEAD~1")


def time_scan(folder: Path, count: int) -> None:
    for title in ("First scan", "Scan after ten files changed"):
        cost = cost_of(sys.executable, __file__, "worker", "--folder", folder)
        print(f"{title}: {cost}, {cost.cpu_seconds:.0f} s of CPU, {cost.output.decode().strip()}", flush=True)
        commit_ten_faults(folder, count)
    print(cost_of(sys.executable, __file__, "pages").output.decode(), end="")


def scan_as_a_worker(folder: Path) -> None:
    from docsreview import tasks
    from docsreview.services import repositories, scanning

    (repository,) = repositories.add_from_command_line([str(folder)])
    scan = scanning.request_scan(repository)
    tasks.scan(scan.pk)
    scan.refresh_from_db()
    print(scan.error or f"{scan.found:,} findings in {scan.files:,} files")


def time_pages() -> None:
    from django.test import Client
    from django.urls import reverse

    from docsreview.models import Finding, User

    client, finding = Client(headers={"host": "127.0.0.1"}), Finding.objects.earliest("pk")
    client.force_login(User.objects.create_superuser("admin"))
    pages = {"triage": {}, "overview": {}, "files": {"folder": "packages"}, "file": {"path": finding.quoted_path}}
    for name, query in pages.items():
        for _ in range(2):  # The first loads the templates.
            started = time.perf_counter()
            assert client.get(reverse(name, args=[finding.repository_id]), query, follow=True).status_code == 200
        print(f"Page {name}: {1000 * (time.perf_counter() - started):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["check", "scan", "worker", "pages"], metavar="{check,scan}")
    parser.add_argument("--files", type=int, default=200_000)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.what in ("worker", "pages"):
        import django

        django.setup()
        return scan_as_a_worker(options.folder) if options.what == "worker" else time_pages()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": f"{scratch}/cache", "DOCSREVIEW_DATA": f"{scratch}/data"}
        os.environ |= {"DJANGO_SETTINGS_MODULE": "docsreview.settings", "DOCSREVIEW_OFFLINE": "1"}
        os.environ |= {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
        folder, count = Path(scratch, "project"), options.files // 4 * 4
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
        commit(folder, ((path_of(n), text_of(n, count, n % 101 == 0)) for n in range(count)), is_first=True)
        cost_of(*CHECK, folder)  # The word lists are prepared once for an installation.
        if options.what == "check":
            return time_check(folder, count)
        cost_of(sys.executable, "-m", "django", "migrate")
        return time_scan(folder, count)


if __name__ == "__main__":
    main()
