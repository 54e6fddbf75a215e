"""Reading what a forge's webhook delivers."""

import hashlib
import hmac
import json
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from docsreview.errors import UserError


class News(NamedTuple):
    id: str
    """The same when a delivery is repeated. Empty if the forge gives none."""
    pushed_branch: str | None = None
    default_branch: str | None = None
    pull_request: int | None = None


class Deliveries:
    """A part of `ForgeClient`. The defaults are GitHub's, whose headers Gitea sends beside its own."""

    def is_signed(self, headers: Mapping[str, str], body: bytes, secret: str) -> bool:
        expected = f"sha256={hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()}"
        return hmac.compare_digest(expected.encode(), headers.get("X-Hub-Signature-256", "").encode(errors="replace"))

    def read_delivery(self, headers: Mapping[str, str], body: bytes) -> News:
        payload, event = json_object(body), headers.get("X-GitHub-Event", "")
        news = News(headers.get("X-GitHub-Delivery", ""))
        reference, number = payload.get("ref"), _field(payload, "pull_request", "number")
        if event == "push" and isinstance(reference, str) and reference.startswith("refs/heads/"):
            default = _field(payload, "repository", "default_branch")
            return news._replace(pushed_branch=reference.removeprefix("refs/heads/"), default_branch=default)
        if event.startswith("pull_request") and isinstance(number, int) and 0 < number < 2**31:
            return news._replace(pull_request=number)
        return news


def json_object(body: bytes) -> dict[str, Any]:
    try:
        # GitHub's form offers this encoding first.
        payload = json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
    except (ValueError, KeyError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise UserError("The body is not a JSON object. Set the webhook's content type to application/json.")
    return payload


def _field(payload: dict[str, Any], group: str, name: str) -> Any:
    return found.get(name) if isinstance(found := payload.get(group), dict) else None
