"""Findings as a SARIF 2.1.0 log."""

import os
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from docsreview.engine.findings import Finding, Notice
from docsreview.engine.rules import RULES
from docsreview.engine.text import printable


def _artifact(path: str) -> dict[str, Any]:
    return {"artifactLocation": {"uri": quote(os.fsencode(path))}}


def _result(finding: Finding) -> dict[str, Any]:
    region = {"startLine": finding.line, "startColumn": finding.column, "endColumn": finding.column + len(finding.text)}
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": "error" if finding.confidence == "sure" else "warning",
        "message": {"text": printable(finding.message)},
        "locations": [{"physicalLocation": {**_artifact(finding.path), "region": region}}],
        "properties": {"kind": finding.kind, "confidence": finding.confidence},
    }
    if finding.fix is not None:
        replacement = {"deletedRegion": region, "insertedContent": {"text": printable(finding.fix)}}
        result["fixes"] = [{"artifactChanges": [{**_artifact(finding.path), "replacements": [replacement]}]}]
    return result


def sarif_log(findings: Sequence[Finding], skipped: Iterable[Notice] = ()) -> dict[str, Any]:
    rules = [{"id": rule.name, "shortDescription": {"text": rule.summary}} for rule in RULES.values()]
    notifications = [
        {"message": {"text": notice.reason}, "locations": [{"physicalLocation": _artifact(notice.path)}]}
        for notice in skipped
    ]
    run = {
        "tool": {"driver": {"name": "docsreview", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
