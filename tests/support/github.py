"""A stand-in for GitHub Enterprise on loopback: OAuth, git over HTTP, and an API held to GitHub's schema."""

import base64
import contextlib
import hashlib
import html
import itertools
import json
import os
import re
import secrets
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from docsreview.forges import CLIENTS
from docsreview.services import forking
from tests.support.github_pulls import Pulls
from tests.support.github_replies import NOT_FOUND, Hosted, Reply, paged
from tests.support.github_schema import load_schema, reply_faults, request_faults

PEOPLE = {"owner": 101, "guest": 102}


class GitHub(Pulls):
    kind = "github"

    def __init__(self, folder):
        self.folder, self.url = folder, ""
        self.faults = []
        self.mishaps = {}
        """A reply to give once in place of the real one, by a pattern for "METHOD path"."""
        self.token_lifetime = None
        self.details = {"default_branch": "main", "size": 1}
        """What it says of every repository."""
        self._numbers = itertools.count(1)
        self._repositories, self._tokens, self._refresh_tokens, self._codes = {}, {}, {}, {}
        self._callback = None
        self._organisations = {}

    # What tests do to it. Gitea's fixture has the same methods.

    def token(self, login):
        token = f"gho_{secrets.token_hex(18)}"
        self._tokens[token] = login
        return token

    def grant(self, login):
        grant = {"access_token": self.token(login), "token_type": "bearer", "scope": "read:user,repo,read:org"}
        if self.token_lifetime:
            grant |= {"expires_in": self.token_lifetime, "refresh_token": f"ghr_{secrets.token_hex(18)}"}
            self._refresh_tokens[grant["refresh_token"]] = login
        return grant

    def revoke_tokens(self, login):
        self._tokens = {token: owner for token, owner in self._tokens.items() if owner != login}
        self._refresh_tokens = {token: owner for token, owner in self._refresh_tokens.items() if owner != login}

    def register_application(self, callback):
        self._callback = callback
        return "client-id", "client-secret"

    def authorize(self, page, login):
        page.get_by_role("link", name=f"Authorize as {login}").click()

    def list_repository(self, *, private=True):
        number = next(self._numbers)
        name = f"owner/widgets-{number}"
        self._repositories[name] = Hosted(number, name, private)
        return name

    def create_repository(self, checkout=None, *, private=True):
        name = self.list_repository(private=private)
        self._git_dir(name).mkdir(parents=True)
        self._git(name, "init", "--bare", "--initial-branch=main")
        if checkout:
            checkout.git("remote", "add", "origin", str(self._git_dir(name)))
            checkout.git("push", "--quiet", "origin", "main")
        return name

    def rename(self, name, new_name):
        self._repositories[new_name] = self._repositories[name]
        self._repositories[name].name = new_name

    def set_access(self, name, login, permission):
        self._repositories[name].access[login] = permission

    def open_issue(self, name, title, body="", label=None):
        issues = self._repositories[name].issues
        number = 100 + len(issues)
        fields = {"title": title, "body": body or None, "labels": [{"name": label}] if label else []}
        issues.append({**fields, "number": number, "html_url": f"{self.url}/{name}/issues/{number}"})
        return number

    def create_organisation(self):
        number = next(self._numbers)
        self._organisations[f"team-{number}"] = {"id": number, "login": f"team-{number}"}, {"owner": True}
        return f"team-{number}"

    def set_member(self, organisation, login, is_member):
        self._organisations[organisation][1][login] = is_member

    def git_url(self, name):
        return str(self._git_dir(name))

    def _git_dir(self, name):
        return self.folder / f"{self._repositories[name].id}.git"

    def _git(self, name, *arguments):
        return subprocess.run(["git", *arguments], cwd=self._git_dir(name), check=True, capture_output=True).stdout

    # What it answers.

    def answer(self, method, target, headers, body):
        address = urlsplit(target)
        path, query = address.path, dict(parse_qsl(address.query))
        for pattern in list(self.mishaps):
            if re.fullmatch(pattern, f"{method} {path}"):
                return self.mishaps.pop(pattern)
        if path == "/login/oauth/authorize":
            return self._consent_page(query)
        if path == "/login/oauth/access_token":
            return Reply(200, self._exchange(dict(parse_qsl(body.decode()))))
        if path.startswith("/api/v3/"):
            return self._api(method, path.removeprefix("/api/v3"), query, headers, json.loads(body) if body else None)
        if git := re.fullmatch(r"/([^/]+/[^/]+?)(?:\.git)?(/info/refs|/git-\w+-pack)", path):
            return self._smart_http(method, git[1], git[2], address.query, headers, body)
        return NOT_FOUND

    def _consent_page(self, query):
        assert (query["client_id"], query["redirect_uri"]) == ("client-id", self._callback)
        assert (query["scope"], query["code_challenge_method"]) == ("read:user repo read:org", "S256")
        links = []
        for login in PEOPLE:
            code = secrets.token_hex(10)
            self._codes[code] = login, query["code_challenge"]
            address = f"{self._callback}?{urlencode({'code': code, 'state': query['state']})}"
            links.append(f'<p><a href="{html.escape(address)}">Authorize as {login}</a>')
        return Reply(200, "".join(links).encode(), (("Content-Type", "text/html"),))

    def _exchange(self, form):
        if (form["client_id"], form["client_secret"]) != ("client-id", "client-secret"):
            return {"error": "incorrect_client_credentials"}
        if form["grant_type"] == "refresh_token":
            login = self._refresh_tokens.pop(form["refresh_token"], None)
            return self.grant(login) if login else {"error": "bad_refresh_token"}
        login, challenge = self._codes.pop(form["code"], (None, None))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        return self.grant(login) if proof.decode() == challenge else {"error": "bad_verification_code"}

    def _api(self, method, path, query, headers, body):
        if numbered := re.fullmatch(r"/repositories/(\d+)", path):
            # Not in the schema, but GitHub's redirects lead there. It answers as under the name.
            names = (each.name for each in self._repositories.values() if each.id == int(numbered[1]))
            path = f"/repos/{next(names, 'owner/none')}"
        self.faults += request_faults(method, path, query, body)
        assert headers["X-GitHub-Api-Version"]
        assert headers["User-Agent"]
        login = self._tokens.get(headers.get("Authorization", "").removeprefix("Bearer "))
        reply = self._route(method, path, query, login, body) if login else Reply(401, {"message": "Bad credentials"})
        if reply.status < 300 and reply.status != 204:
            self.faults += reply_faults(method, path, reply.status, reply.body)
        return reply

    def _route(self, method, path, query, login, body):
        if path == "/user":
            return Reply(200, {"id": PEOPLE[login], "login": login, "name": None})
        if path == "/user/orgs":
            return Reply(200, [each for each, members in self._organisations.values() if members.get(login)])
        if path.startswith("/orgs/"):
            found = self._organisations.get(path.removeprefix("/orgs/").lower())
            return Reply(200, found[0]) if found else NOT_FOUND
        if path == "/user/repos":
            own = [each for name, each in self._repositories.items() if each.access.get(login) and each.name == name]
            return paged([self._describe(each, login) for each in own], f"{self.url}/api/v3{path}", query)
        name, rest = re.fullmatch(r"/repos/([^/]+/[^/]+)(.*)", path).groups()
        hosted = self._repositories.get(name)
        if hosted is None or (hosted.private and not hosted.access.get(login)):
            return NOT_FOUND
        if hosted.name != name:
            return Reply(301, {}, (("Location", f"{self.url}/api/v3/repos/{hosted.name}{rest}"),))
        if rest == "/issues":
            wanted = query["labels"].lower()
            return Reply(200, [i for i in hosted.issues if any(each["name"].lower() == wanted for each in i["labels"])])
        if not rest:
            return Reply(200, self._describe(hosted, login))
        return self._route_in_repository(method, hosted, rest, query, login, body)

    def _describe(self, hosted, login):
        permissions = {"pull": True, "push": hosted.access.get(login) == "write"}
        fields = {"id": hosted.id, "full_name": hosted.name, "private": hosted.private, "permissions": permissions}
        parent = {"parent": self._describe(hosted.parent, login)} if hosted.parent else {}
        return {**fields, **parent, "description": None, "archived": False, **self.details}

    def _smart_http(self, method, name, rest, query, headers, body):
        token = base64.b64decode(headers.get("Authorization", "").removeprefix("Basic ")).decode().partition(":")[2]
        login, hosted, is_push = self._tokens.get(token), self._repositories.get(name), "receive-pack" in rest + query
        if not login and (token or is_push or hosted is None or hosted.private):
            return Reply(401, b"", (("WWW-Authenticate", 'Basic realm="GitHub"'),))
        if hosted is None or (hosted.private and not hosted.access.get(login)):
            return NOT_FOUND
        if hosted.unready:
            hosted.unready -= 1
            return NOT_FOUND
        if is_push and hosted.access.get(login) != "write":
            return Reply(403)
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "PATH_INFO": f"/{hosted.id}.git{rest}",
            "QUERY_STRING": query,
            "REQUEST_METHOD": method,
            "REMOTE_USER": login or "",
            "CONTENT_TYPE": headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(["git", "http-backend"], env=variables, input=body, capture_output=True).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        return Reply(200, content, tuple(line.split(": ", 1) for line in head.decode().splitlines()))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, content, headers = site.answer(self.command, self.path, self.headers, body)
        except Exception as error:
            site.faults.append(f"{self.command} {self.path}: {error!r}")
            raise
        if not isinstance(content, bytes):
            content, headers = json.dumps(content).encode(), (*headers, ("Content-Type", "application/json"))
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", len(content))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving(folder):
    load_schema()
    site = GitHub(folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.site, site.url = site, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield site
        server.shutdown()
    assert site.faults == []


@pytest.fixture
def github(tmp_path, monkeypatch):
    monkeypatch.setattr(CLIENTS["github"], "seconds_between_writes", 0)
    monkeypatch.setattr(forking, "PAUSES_SECONDS", (0, 0, 0))
    with serving(tmp_path / "github") as site:
        yield site
