import io
import json
import logging

import pytest

from docsreview import logs
from docsreview.services import admin_links
from docsreview.views import home

logger = logging.getLogger("docsreview.tests")


@pytest.fixture
def log(caplog):
    """Returns the lines that a formatter has written."""
    caplog.set_level(logging.INFO, "docsreview")
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(logs.JsonFormatter())
    logging.getLogger().addHandler(handler)
    yield handler
    logging.getLogger().removeHandler(handler)


def events(log):
    return [json.loads(line) for line in log.stream.getvalue().splitlines()]


def test_a_request_and_its_failure_share_an_id(log, client, admin, monkeypatch):
    monkeypatch.setattr(home, "render", lambda *arguments: 1 / 0)
    client.force_login(admin)
    client.raise_request_exception = False
    reply = client.get("/?q=private-words", REMOTE_ADDR="192.0.2.7")
    failure, request = events(log)
    assert failure["request_id"] == request["request_id"] == reply["X-Request-ID"]
    assert "ZeroDivisionError" in failure["traceback"]
    wanted = {"method": "GET", "path": "/", "status": 500, "user_id": admin.pk, "address": "192.0.2.7"}
    assert wanted.items() <= request.items()
    assert "private-words" not in log.stream.getvalue()


def test_a_job_says_how_it_ended(log, repository):
    (ended,) = [each for each in events(log) if each["message"] == "Job ended"]
    assert {"job": "scan", "repository_id": repository.pk, "outcome": "done"}.items() <= ended.items()


def test_secrets_in_addresses_are_hidden(log, client, app):
    link = admin_links.issue()
    client.get(link)
    try:
        raise ValueError(
            "redis://:hunter2@host/0 https://me:hun@ter2@host/?code=hunter2&x=1 Bearer hunter2hunter2hunter2"
        )
    except ValueError:
        logger.exception("No", extra={"where": link})
    assert events(log)[0]["path"] == events(log)[1]["where"] == "/welcome/[hidden]/"
    assert events(log)[1]["traceback"].endswith(
        "redis://:[hidden]@host/0 https://me:[hidden]@host/?code=[hidden]&x=1 Bearer [hidden]"
    )


@pytest.mark.parametrize("formatter", [logs.JsonFormatter, logs.TextFormatter])
def test_text_from_a_repository_cannot_forge_a_line(log, formatter):
    log.setFormatter(formatter())
    text = "a\nERROR b\x1b[2J\udcff\u2028c"
    logger.warning("No file %s", text, extra={"path": text})
    (line,) = log.stream.getvalue().splitlines()
    assert line.isprintable()
