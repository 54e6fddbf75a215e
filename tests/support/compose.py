"""The services of compose.yaml as processes, each with a disk of its own, behind a real nginx with HTTPS."""

import contextlib
import os
import re
import secrets
import shutil
import subprocess

import pytest
import requests
import yaml

from tests.support.daemons import postgresql_programs, running_postgresql, running_redis
from tests.support.server import COMMAND
from tests.support.tools import PATIENCE_SECONDS, ROOT, free_port, wait_for

SERVICES = {
    name: service
    for name, service in yaml.safe_load((ROOT / "compose.yaml").read_text())["services"].items()
    if "build" in service
}
_NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")


def environment(dot_env):
    """What compose.yaml gives every role, with that .env."""

    def fill(match):
        return dot_env.get(match[1]) or {"-": match[3]}[match[2]]

    given = {
        name: re.sub(r"\$\{(\w+):([?-])(.*?)\}", fill, text) for name, text in SERVICES["web"]["environment"].items()
    }
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DOCSREVIEW_", "DJANGO_"))}
    return {**inherited, **dot_env, **given, "DOCSREVIEW_OFFLINE": "1"}


def dot_env(url):
    names = ("POSTGRES_PASSWORD", "DOCSREVIEW_SECRET_KEY", "DOCSREVIEW_ENCRYPTION_KEY")
    return {"DOCSREVIEW_URL": url, **{name: secrets.token_hex(32) for name in names}}


class Composition:
    def __init__(self, folder, stack):
        if not (_NGINX and postgresql_programs() and shutil.which("redis-server")):
            pytest.skip("nginx, PostgreSQL or Redis is not installed. Run .ci/tools.")
        self.folder, self._stack, self.processes = folder, stack, {}
        self.url, self.direct = f"https://127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        self.database, self.broker = (
            stack.enter_context(running_postgresql("-c fsync=off")),
            stack.enter_context(running_redis()),
        )
        self.variables = environment(dot_env(self.url))
        self.variables["CELERY_BROKER_URL"] = self.broker.url
        password = self.variables["POSTGRES_PASSWORD"]
        self.variables["DATABASE_URL"] = self.database.url().replace("@", f":{password}@")
        folder.mkdir()

    def run(self, *arguments, **variables):
        variables = {**self.variables, "DOCSREVIEW_DATA": str(self.folder / "once"), **variables}
        return subprocess.run(
            [COMMAND, *arguments], env=variables, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )

    def _spawn(self, name, command, **options):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        self._stack.callback(process.wait)
        self._stack.callback(process.terminate)

    def up(self):
        assert self.run(*SERVICES["migrate"]["command"]).returncode == 0
        for name in SERVICES.keys() - {"migrate"}:
            arguments = [each.replace("0.0.0.0:8000", self.direct) for each in SERVICES[name]["command"]]
            self._spawn(name, [COMMAND, *arguments], env={**self.variables, "DOCSREVIEW_DATA": str(self.folder / name)})
        self._start_nginx()
        wait_for(self._is_up, "the site to start")

    def _is_up(self):
        for name, process in self.processes.items():
            assert process.poll() is None, self.log(name)
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", verify=self.certificate, timeout=PATIENCE_SECONDS).ok

    def _start_nginx(self):
        folder = self.folder / "nginx"
        folder.mkdir()
        self.certificate = str(folder / "certificate.pem")
        request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem"
        subprocess.run(
            ["openssl", *request.split(), "-out", self.certificate], cwd=folder, check=True, capture_output=True
        )
        site = (ROOT / "deploy/nginx.conf").read_text()
        for usual, own in {
            "127.0.0.1:8000": self.direct,
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen {self.url.removeprefix('https://')}",
            "/etc/ssl/docsreview": folder,
            "/var/log/nginx": folder,
        }.items():
            site = site.replace(usual, str(own))
        scratch = "".join(
            f"{each}_temp_path {folder}/{each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        main = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
        (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch}\n{site} }}")
        self._spawn("nginx", [_NGINX, "-e", "stderr", "-c", folder / "nginx.conf"])

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()


@pytest.fixture
def composition(tmp_path):
    """Not up yet."""
    with contextlib.ExitStack() as stack:
        yield Composition(tmp_path / "machines", stack)
