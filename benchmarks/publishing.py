"""Times the preview and a pull request on a checkout's own findings, against the tests' stand-in for GitHub.

python benchmarks/publishing.py CHECKOUT [FIXES]
"""

import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

import django

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))


@contextlib.contextmanager
def timed(step):
    started = time.monotonic()
    yield
    print(f"{step}: {time.monotonic() - started:.2f} s", flush=True)


def measure(folder, source, count):
    from django.core.cache import cache
    from django.core.management import call_command
    from django.test import Client
    from django.urls import reverse

    from docsreview.models import User
    from docsreview.services import proposing, repositories
    from tests.checkouts import Checkout
    from tests.support.app import connect, decide, finished, rescan
    from tests.support.github import serving

    call_command("migrate", verbosity=0)
    checkout = Checkout(folder / "checkout")
    checkout.git("remote", "remove", "origin")
    checkout.git(f"--work-tree={source}", "add", "--all")
    checkout.git("commit", "--quiet", "--message=Start")
    with serving(folder / "github") as site:
        admin = User.objects.create_superuser("admin")
        repository = repositories.add_from_forge(connect(site, "owner", admin), site.create_repository(checkout))
        with timed("First scan"):
            rescan(repository)
        fixable = repository.findings.exclude(fix=None).order_by("-confidence", "pk").values_list("pk", flat=True)
        decide(repository, admin, pk__in=list(fixable[:count]))
        client = Client(headers={"Host": "localhost"})
        client.force_login(admin)
        for step in ("Preview", "Preview again"):
            with timed(step):
                assert client.get(reverse("changes", args=[repository.pk])).status_code == 200
        # A worker is another process, and remembers nothing of the preview.
        cache.clear()
        with timed("Pull request"):
            seen = {each.pk: each.revision for each in proposing.batch(repository)}
            opened = finished(proposing.open_as_seen(repository, admin, seen, proposing.Wishes(False, False))[0])
        assert opened.number, opened.error
        print(f"{len(opened.included)} fixes went in, and {len(opened.left_out)} were left out")
        print("".join(f"    {each['path']}:{each['line']}: {each['reason']}\n" for each in opened.left_out), end="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ |= {"DOCSREVIEW_DATA": f"{temporary}/data", "DJANGO_SETTINGS_MODULE": "docsreview.settings"}
        os.environ["DOCSREVIEW_OFFLINE"] = "1"
        django.setup()
        measure(Path(temporary), Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 1000)
