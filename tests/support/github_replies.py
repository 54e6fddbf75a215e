"""What the parts of the stand-in for GitHub share."""

from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode


class Reply(NamedTuple):
    status: int
    body: object = b""
    headers: tuple = ()


NOT_FOUND = Reply(404, {"message": "Not Found"})


@dataclass
class Hosted:
    id: int
    name: str
    private: bool
    access: dict = field(default_factory=lambda: {"owner": "write"})
    issues: list = field(default_factory=list)
    pulls: list = field(default_factory=list)
    hooks: list = field(default_factory=list)
    parent: "Hosted | None" = None
    unready: int = 0
    """For a new fork, how many more requests of git find nothing."""


def paged(items, address, query):
    size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
    link = ("Link", f'<{address}?{urlencode({**query, "page": page + 1})}>; rel="next"')
    return Reply(200, items[size * (page - 1) : size * page], (link,) if len(items) > size * page else ())


def invalid(message):
    return Reply(422, {"message": "Validation Failed", "errors": [{"code": "custom", "message": message}]})
