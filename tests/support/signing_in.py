"""Somebody who signs in to a running site for real, and sends its forms, without a browser."""

import re

import requests

from tests.support.browser import PASSWORD
from tests.support.gitea import PASSWORD as GITEA_PASSWORD
from tests.support.tools import PATIENCE_SECONDS, wait_for

NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}


class Person:
    def __init__(self, url, certificate=True):
        self.url, self.session = url, requests.Session()
        self.session.trust_env, self.session.verify = False, certificate
        # The server ends an idle connection when it likes, and requests would not send a POST again.
        self.session.headers["Connection"] = "close"
        self.replies = []
        """All that the site has sent them."""

    def send(self, method, path, **options):
        address = path if "://" in path else self.url + path
        reply = self.session.request(method, address, timeout=PATIENCE_SECONDS, **options)
        self.replies += [each for each in (*reply.history, reply) if each.url.startswith(self.url)]
        return reply

    def get(self, path):
        reply = self.send("GET", path)
        assert reply.status_code == 200, (path, reply.status_code, reply.text[-1000:])
        return reply

    def post(self, path, fields=None, headers=None):
        if "docsreview_csrf" not in self.session.cookies:
            self.get("/sign-in/")
        proof = {"X-CSRFToken": self.session.cookies["docsreview_csrf"], "Origin": self.url}
        return self.send("POST", path, data=fields, headers={**proof, **(headers or {})})

    def submit(self, path, **fields):
        reply = self.post(path, fields)
        assert reply.status_code == 200, (path, reply.status_code, reply.text[-1000:])
        return reply

    def connect_by_oauth(self, gitea, login):
        page = self.submit("/auth/gitea/")
        for path, typed in (
            ("/user/login", {"user_name": login, "password": GITEA_PASSWORD}),
            ("/login/oauth/grant", {"granted": "true"}),
        ):
            hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))
            page = self.send("POST", gitea.url + path, data=hidden | typed)
        assert f"Connected as {login}" in page.text, page.text

    def wait_to_see(self, path, text):
        return wait_for(lambda: text in (page := self.get(path).text) and page, f"{text} at {path}")
