"""Findings as a SARIF 2.1.0 log, with what GitHub's code scanning asks for beyond the schema."""

import os
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from docsreview.engine.findings import Finding, Notice
from docsreview.engine.rules import RULES
from docsreview.engine.rules.rule import Rule
from docsreview.engine.text import printable

# GitHub refuses a whole log when one run has more.
MOST_RESULTS_IN_A_RUN = 25_000


def _message(text: str) -> str:
    """SARIF takes braces for a placeholder, and `[text](address)` for a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text


def _artifact(path: str) -> dict[str, Any]:
    return {"artifactLocation": {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}}


def _rule(rule: Rule) -> dict[str, Any]:
    summary, manual = ({"text": _message(text)} for text in (rule.summary, rule.manual))
    return {
        "id": rule.name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {**manual, "markdown": rule.manual},
        "properties": {"tags": ["documentation", rule.kind]},
    }


def _result(finding: Finding) -> dict[str, Any]:
    region = {"startLine": finding.line, "startColumn": finding.column}
    region |= {"endLine": finding.line, "endColumn": finding.column + len(finding.text)}
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": "error" if finding.confidence == "sure" else "warning",
        "message": {"text": _message(finding.message)},
        "locations": [{"physicalLocation": {**_artifact(finding.path), "region": region}}],
        "properties": {"kind": finding.kind, "confidence": finding.confidence},
    }
    # JSON cannot carry the bytes of another encoding, and a fix without them would be wrong.
    if finding.fix is not None and printable(finding.fix) == finding.fix:
        replacement = {"deletedRegion": region, "insertedContent": {"text": finding.fix}}
        result["fixes"] = [{"artifactChanges": [{**_artifact(finding.path), "replacements": [replacement]}]}]
    return result


def sarif_log(findings: Sequence[Finding], skipped: Iterable[Notice] = ()) -> dict[str, Any]:
    driver = {"name": "docsreview", "version": version("docsreview"), "rules": list(map(_rule, RULES.values()))}
    runs: list[dict[str, Any]] = [
        {
            "tool": {"driver": driver},
            "originalUriBaseIds": {"%SRCROOT%": {"description": {"text": "The root of the repository."}}},
            "columnKind": "unicodeCodePoints",
            "results": list(map(_result, findings[start : start + MOST_RESULTS_IN_A_RUN])),
        }
        for start in range(0, max(1, len(findings)), MOST_RESULTS_IN_A_RUN)
    ]
    notifications = [
        {"message": {"text": _message(notice.reason)}, "locations": [{"physicalLocation": _artifact(notice.path)}]}
        for notice in skipped
    ]
    runs[0]["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notifications}]
    for number, run in enumerate(runs[1:], 2):
        # Without a category of its own, a run would replace the one before it.
        run["automationDetails"] = {"id": f"docsreview-part-{number}/"}
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs}
