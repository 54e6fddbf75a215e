"""The log: one line for each event, as JSON or, on a terminal, as text.

An event's fields are those of the `context` blocks around it, and those that its call passes as `extra`.
"""

import contextlib
import json
import logging
import re
import sys
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from docsreview.data_folder import variable
from docsreview.errors import UserError

_LEVELS = ("INFO", "WARNING", "ERROR")
# Django attaches the whole request, with its query, and Celery a task's arguments and its traceback again.
_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "request", "data"}
_SECRETS = re.compile(
    r"(/(?:welcome|invitations)(?:/|%2F))[\w-]{20,}"
    r"|(://[^\s/:@]*:)[^\s/]+(?=@)"
    r"|([?&](?:code|state|token|password)=)[^\s&]+"
    r"|(\b(?:Bearer|Basic) )[\w.~+/=-]{16,}"
)

_fields: ContextVar[Mapping[str, object]] = ContextVar("fields")


@contextlib.contextmanager
def context(**fields: object) -> Iterator[None]:
    """Whatever this thread logs inside the block carries these fields."""
    mark = _fields.set({**current_fields(), **fields})
    try:
        yield
    finally:
        _fields.reset(mark)


def current_fields() -> Mapping[str, object]:
    return _fields.get({})


def _scrubbed(value: object) -> object:
    """We log no secret, but a library may quote an address that holds one."""
    if value is None or isinstance(value, int | float):
        return value
    return _SECRETS.sub(lambda match: f"{match[match.lastindex or 1]}[hidden]", str(value))


class JsonFormatter(logging.Formatter):
    def event(self, record: logging.LogRecord) -> dict[str, Any]:
        event = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "pid": record.process,
            **current_fields(),
            **{name: value for name, value in vars(record).items() if name not in _NOT_FIELDS},
        }
        if record.exc_info:
            event["traceback"] = self.formatException(record.exc_info)
        return {name: _scrubbed(value) for name, value in event.items()}

    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.event(record))


class TextFormatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        event = self.event(record)
        traceback = event.pop("traceback", "")
        start = " ".join(str(event.pop(name)) for name in ("time", "level", "logger", "message"))
        line = " ".join([start, *(f"{name}={json.dumps(value)}" for name, value in event.items())])
        lines = [line, *(f"  {each}" for each in traceback.splitlines())]
        # A name from a repository must neither start a line of its own nor steer the terminal.
        return "\n".join("".join(c if c.isprintable() else repr(c)[1:-1] for c in each) for each in lines)


def configuration() -> dict[str, Any]:
    """For `logging.config.dictConfig`."""
    style = variable("DOCSREVIEW_LOG_FORMAT").lower() or ("text" if sys.stderr.isatty() else "json")
    level = variable("DOCSREVIEW_LOG_LEVEL").upper() or "WARNING"
    formatters = {"json": JsonFormatter, "text": TextFormatter}
    if style not in formatters:
        raise UserError("DOCSREVIEW_LOG_FORMAT must be json or text. Correct it, or unset it.")
    if level not in _LEVELS:
        raise UserError("DOCSREVIEW_LOG_LEVEL must be info, warning or error. Correct it, or unset it.")
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": {"()": formatters[style]}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
        # Libraries have much to say below a warning, and little of use.
        "root": {"handlers": ["stderr"], "level": "ERROR" if level == "ERROR" else "WARNING"},
        "loggers": {
            "docsreview": {"level": level},
            # Its warnings repeat our own line for each refused request.
            "django": {"level": "ERROR"},
            "gunicorn.error": {"level": "WARNING", "propagate": True},
            "gunicorn.access": {"level": "CRITICAL"},
        },
    }
