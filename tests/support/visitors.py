"""People who use a deployment over HTTP, as its pages would have them do."""

import re
import secrets

import requests

from tests.support.tools import PATIENCE_SECONDS, wait_for

HTMX = {"HX-Request": "true"}


class Visitor:
    def __init__(self, url, user_id, session_key):
        self.url, self.id = url, user_id
        self._session, csrf = requests.Session(), secrets.token_hex(16)
        self._session.trust_env = False
        self._session.cookies.update({"docsreview_session": session_key, "docsreview_csrf": csrf})
        # The server ends an idle connection when it likes, and requests would not send a POST again.
        self._session.headers.update({"X-CSRFToken": csrf, "Connection": "close"})

    def send(self, method, path, fields=None, headers=None):
        return self._session.request(
            method, self.url + path, data=fields, headers=headers, allow_redirects=False, timeout=PATIENCE_SECONDS
        )

    def get(self, path, headers=None):
        reply = self.send("GET", path, headers=headers)
        assert reply.status_code == 200, f"{reply.status_code} for {path}: {reply.text[-1000:]}"
        return reply

    def submit(self, path, **fields):
        """Returns where the form leads."""
        reply = self.send("POST", path, fields)
        assert reply.status_code == 302, f"{reply.status_code} for {path}: {reply.text[-1000:]}"
        return reply.headers["Location"]

    def insist(self, path, **fields):
        """For a form that asks the forge, which on a busy machine can outlast the drills' short timeout."""
        return wait_for(lambda: self.send("POST", path, fields).headers.get("Location"), f"{path} to succeed")

    def add_repository(self, name):
        """Returns its id."""
        return int(re.search(r"/repositories/(\d+)/", self.insist("/add/gitea/pick/", name=name))[1])

    def decide(self, repository_id, finding_id, revision, verdict):
        fields = {"shown": f"{finding_id}:{revision}", "verdict": verdict}
        return self.send("POST", f"/repositories/{repository_id}/decide/", fields, HTMX)
