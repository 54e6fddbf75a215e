"""Pull requests, forks and webhooks in the stand-in for GitHub."""

import hashlib
import hmac
import json
import re
import uuid

import requests

from tests.support.github_replies import NOT_FOUND, Hosted, Reply, invalid, paged
from tests.support.tools import PATIENCE_SECONDS

_MAX_BODY_LENGTH = 65_536
# GitHub's rule for a token without the `workflow` scope: what a repository does not have yet may change no workflow.
_GUARD_OF_WORKFLOWS = """#!/bin/sh
while read old new name; do
  if git log --format= --name-only "$new" --not --all | grep -q '^.github/workflows/'; then
    echo 'refusing to allow an OAuth App to create or update workflow without `workflow` scope' >&2
    exit 1
  fi
done
"""


class Pulls:
    """A part of `GitHub`."""

    fork_delay = 0

    # What tests do to it.

    def pull_requests(self, name):
        return self._repositories[name].pulls

    def diff(self, name, number):
        pull = self._fetched(name, number)
        return self._git(name, "diff", f"{pull['base']}...refs/pull/{number}/head")

    def merge(self, name, number):
        pull = self._fetched(name, number)
        self._git(name, "fetch", ".", f"refs/pull/{number}/head:{pull['base']}")
        self.edit_pull_request(name, number, state="closed", merged=True)

    def edit_pull_request(self, name, number, **fields):
        self.pull_requests(name)[number - 1].update(fields)
        self.deliver(name, "pull_request", {"action": "edited", "pull_request": {"number": number}})

    def fork(self, name, login, new_name=None):
        parent = self._repositories[name]
        own = (each for each in self._repositories.values() if each.parent is parent)
        if existing := next((each for each in own if each.name.startswith(f"{login}/")), None):
            return existing.name
        fork = f"{login}/{new_name or name.partition('/')[2]}"
        self._repositories[fork] = Hosted(
            next(self._numbers), fork, parent.private, {login: "write"}, parent=parent, unready=self.fork_delay
        )
        self._git(name, "clone", "--quiet", "--bare", ".", self._git_dir(fork))
        guard = self._git_dir(fork) / "hooks/pre-receive"
        guard.parent.mkdir(exist_ok=True)
        guard.write_text(_GUARD_OF_WORKFLOWS)
        guard.chmod(0o755)
        return fork

    def webhooks(self, name):
        return self._repositories[name].hooks

    def deliver(self, name, event, payload):
        body = json.dumps({**payload, "repository": {"default_branch": "main"}}).encode()
        for hook in self.webhooks(name):
            signature = hmac.new(hook["config"]["secret"].encode(), body, hashlib.sha256).hexdigest()
            headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": str(uuid.uuid4())}
            headers |= {"X-Hub-Signature-256": f"sha256={signature}", "Content-Type": "application/json"}
            if event in hook["events"]:
                requests.post(hook["config"]["url"], body, headers=headers, timeout=PATIENCE_SECONDS)

    def _fetched(self, name, number):
        pull = self.pull_requests(name)[number - 1]
        self._git(name, "fetch", self._git_dir(pull["source"]), f"+{pull['branch']}:refs/pull/{number}/head")
        return pull

    # What it answers.

    def _route_in_repository(self, method, hosted, rest, query, login, body):
        address = f"{self.url}/api/v3/repos/{hosted.name}{rest}"
        number = int(found[1]) if (found := re.search(r"/(\d+)$", rest)) else 0
        match method, re.sub(r"\d+$", "N", rest):
            case "POST", "/pulls":
                return self._open(hosted, login, body)
            case "GET", "/pulls":
                # Without its owner, `head` is ignored.
                head = query.get("head", "")
                pulls = [each for each in hosted.pulls if ":" not in head or each["label"] == head]
                pulls = [each for each in pulls if query.get("state", "open") in ("all", each["state"])]
                return paged([self._describe_pull(hosted, each) for each in reversed(pulls)], address, query)
            case "GET" | "PATCH", "/pulls/N" if 0 < number <= len(hosted.pulls):
                hosted.pulls[number - 1].update(body or {})
                return Reply(200, self._describe_pull(hosted, hosted.pulls[number - 1]))
            case "POST", "/forks":
                return Reply(202, self._describe(self._repositories[self.fork(hosted.name, login)], login))
            case "POST", "/merge-upstream":
                self._git(hosted.name, "fetch", self._git_dir(hosted.parent.name), f"{body['branch']}:{body['branch']}")
                return Reply(200, {"merge_type": "fast-forward"})
            case _, "/hooks" | "/hooks/N" if hosted.name.startswith(f"{login}/"):
                return self._hooks(method, hosted, number, body) or paged(hosted.hooks, address, query)
        return NOT_FOUND

    def _hooks(self, method, hosted, number, body):
        if method == "DELETE":
            hosted.hooks = [each for each in hosted.hooks if each["id"] != number]
            return Reply(204)
        if method == "POST":
            if any(each["config"]["url"] == body["config"]["url"] for each in hosted.hooks):
                return invalid("Hook already exists on this repository")
            hosted.hooks.append({**body, "id": next(self._numbers)})
            return Reply(201, hosted.hooks[-1])
        return None

    def _describe_pull(self, hosted, pull):
        # A list of pull requests has no `merged`.
        merged_at = "2020-01-01T00:00:00Z" if pull.get("merged") else None
        fields = {name: pull[name] for name in ("number", "state", "title", "body", "draft")}
        return {**fields, "merged_at": merged_at, "html_url": f"{self.url}/{hosted.name}/pull/{pull['number']}"}

    def _open(self, hosted, login, body):
        owner, _, branch = body["head"].rpartition(":")
        owner = owner or hosted.name.partition("/")[0]
        network = (each for each in self._repositories.values() if hosted in (each, each.parent))
        source = next((each for each in network if each.name.startswith(f"{owner}/")), None)
        if not source or not self._git(source.name, "branch", "--list", branch):
            return invalid("The head is invalid")
        if not self._git(hosted.name, "branch", "--list", body["base"]):
            return invalid("The base is invalid")
        if len(body["body"]) > _MAX_BODY_LENGTH:
            return invalid("Body is too long (maximum is 65536 characters)")
        if any((each["label"], each["state"]) == (f"{owner}:{branch}", "open") for each in hosted.pulls):
            return invalid(f"A pull request already exists for {owner}:{branch}.")
        where = {"source": source.name, "branch": branch, "label": f"{owner}:{branch}"}
        hosted.pulls.append({**body, **where, "number": len(hosted.pulls) + 1, "author": login, "state": "open"})
        return Reply(201, self._describe_pull(hosted, hosted.pulls[-1]))
