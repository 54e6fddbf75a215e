"""A real Gitea, on loopback."""

import contextlib
import itertools
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import requests

from docsreview.forges import CLIENTS
from tests.support.tools import PATIENCE_SECONDS, TOOLS, free_port, wait_for

PASSWORD = "a-password-for-tests"
_CONFIGURATION = """
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[webhook]
ALLOWED_HOST_LIST = loopback
[oauth2]
INVALIDATE_REFRESH_TOKENS = true
; Shorter than the margin that tokens are renewed with, so that every use of one renews it for real.
ACCESS_TOKEN_EXPIRATION_TIME = 290
JWT_SIGNING_ALGORITHM = HS256
[log]
LEVEL = Error
"""


class Gitea:
    kind = "gitea"

    def __init__(self, url):
        self.url = url
        self._numbers = itertools.count(1)

    def api(self, method, path, login="owner", **options):
        reply = requests.request(
            method, f"{self.url}/api/v1{path}", auth=(login, PASSWORD), timeout=PATIENCE_SECONDS, **options
        )
        reply.raise_for_status()
        return reply

    def token(self, login):
        fields = {"name": f"token-{next(self._numbers)}", "scopes": CLIENTS["gitea"].scopes}
        return self.api("POST", f"/users/{login}/tokens", login, json=fields).json()["sha1"]

    def revoke_tokens(self, login):
        while tokens := self.api("GET", f"/users/{login}/tokens", login).json():
            for token in tokens:
                self.api("DELETE", f"/users/{login}/tokens/{token['id']}", login)

    def register_application(self, callback):
        fields = {"name": f"docsreview-{next(self._numbers)}", "redirect_uris": [callback], "confidential_client": True}
        application = self.api("POST", "/user/applications/oauth2", json=fields).json()
        return application["client_id"], application["client_secret"]

    def grant(self, login, client_id, client_secret):
        """What the token endpoint gives an application with the callback http://127.0.0.1/callback."""
        with requests.Session() as session:

            def submit(path, page, **fields):
                hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))
                return session.post(self.url + path, {**hidden, **fields}, allow_redirects=False)

            submit("/user/login", session.get(f"{self.url}/user/login"), user_name=login, password=PASSWORD)
            asked = {"client_id": client_id, "redirect_uri": "http://127.0.0.1/callback"}
            consent = session.get(f"{self.url}/login/oauth/authorize", params={**asked, "response_type": "code"})
            code = re.search("code=([^&]+)", submit("/login/oauth/grant", consent, granted="true").headers["Location"])
            fields = {**asked, "client_secret": client_secret, "code": code[1], "grant_type": "authorization_code"}
            return session.post(f"{self.url}/login/oauth/access_token", fields).json()

    def authorize(self, page, login):
        """Go through the forge's own pages, in a browser that has just been sent there."""
        page.fill("#user_name", login)
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")
        page.click("#authorize-app")

    def create_repository(self, checkout=None, *, private=True):
        fields = {"name": f"widgets-{next(self._numbers)}", "private": private, "default_branch": "main"}
        name = self.api("POST", "/user/repos", json=fields).json()["full_name"]
        if checkout:
            checkout.git("remote", "add", "origin", self.git_url(name))
            checkout.git("push", "--quiet", "origin", "main")
            wait_for(lambda: not self.api("GET", f"/repos/{name}").json()["empty"], "Gitea to notice the push")
        return name

    def rename(self, name, new_name):
        self.api("PATCH", f"/repos/{name}", json={"name": new_name.partition("/")[2]})

    def set_access(self, name, login, permission):
        """ "read", "write" or None."""
        path = f"/repos/{name}/collaborators/{login}"
        self.api("PUT" if permission else "DELETE", path, json={"permission": permission})

    def open_issue(self, name, title, body="", label=None):
        known = {each["name"]: each["id"] for each in self.api("GET", f"/repos/{name}/labels").json()}
        if label and label not in known:
            known[label] = self.api("POST", f"/repos/{name}/labels", json={"name": label, "color": "#00f"}).json()["id"]
        fields = {"title": title, "body": body, "labels": [known[label]] if label else []}
        return self.api("POST", f"/repos/{name}/issues", json=fields).json()["number"]

    def create_organisation(self):
        return self.api("POST", "/orgs", json={"username": f"team-{next(self._numbers)}"}).json()["username"]

    def set_member(self, organisation, login, is_member):
        (team,) = self.api("GET", f"/orgs/{organisation}/teams").json()
        self.api("PUT" if is_member else "DELETE", f"/teams/{team['id']}/members/{login}")

    def pull_requests(self, name):
        found = self.api("GET", f"/repos/{name}/pulls", params={"state": "all"}).json()
        return [{**each, "author": each["user"]["login"]} for each in reversed(found)]

    def edit_pull_request(self, name, number, **fields):
        self.api("PATCH", f"/repos/{name}/pulls/{number}", json=fields)

    def fork(self, name, login, new_name=None):
        return self.api("POST", f"/repos/{name}/forks", login, json={"name": new_name}).json()["full_name"]

    def webhooks(self, name):
        return self.api("GET", f"/repos/{name}/hooks").json()

    def git_url(self, name):
        login = "guest" if name.startswith("guest/") else "owner"
        return f"{self.url}/{name}.git".replace("//", f"//{login}:{PASSWORD}@")

    def diff(self, name, number):
        return self.api("GET", f"/repos/{name}/pulls/{number}.diff").content

    def merge(self, name, number):
        def is_merged():
            try:
                return self.api("POST", f"/repos/{name}/pulls/{number}/merge", json={"Do": "merge"})
            except requests.HTTPError as error:
                # Gitea refuses until it has looked for conflicts in the background.
                if error.response.status_code != 405:
                    raise
                return False

        wait_for(is_merged, "Gitea to merge")


def _is_up(url):
    try:
        return requests.get(f"{url}/api/healthz", timeout=PATIENCE_SECONDS).ok
    except requests.ConnectionError:
        return False


@contextlib.contextmanager
def running_gitea():
    installed = shutil.which("gitea") or shutil.which(TOOLS / "gitea/bin/gitea")
    if not installed:
        pytest.skip("Gitea is not installed. Put it on PATH, or run .ci/tools.")
    # Gitea refuses to run as root, and another user can reach neither pytest's folder nor, perhaps, the program.
    with tempfile.TemporaryDirectory(prefix="gitea-") as folder:
        program, port = shutil.copy(installed, folder), free_port()
        configuration = Path(folder, "app.ini")
        configuration.write_text(_CONFIGURATION.format(port=port))
        variables = {"HOME": folder, "GITEA_WORK_DIR": folder, "PATH": os.environ["PATH"]}
        options = {"cwd": folder, "env": variables, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, configuration):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        command = [program, "--config", configuration]
        subprocess.run([*command, "migrate"], check=True, **options)
        for login in ("owner", "guest"):
            person = [f"--username={login}", f"--password={PASSWORD}", f"--email={login}@example.com"]
            subprocess.run(
                [*command, "admin", "user", "create", *person, "--must-change-password=false"], check=True, **options
            )
        with subprocess.Popen([*command, "web"], **options) as process:
            try:
                site = Gitea(f"http://127.0.0.1:{port}")
                wait_for(lambda: process.poll() is not None or _is_up(site.url), "Gitea to start")
                assert process.poll() is None, "Gitea stopped at its start"
                yield site
            finally:
                process.kill()


@pytest.fixture(scope="session")
def gitea():
    with running_gitea() as site:
        yield site
