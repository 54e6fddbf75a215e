"""The forms in which `check` prints its report."""

import json
import re
from collections.abc import Callable, Iterable

from docsreview.engine.findings import Finding, Report
from docsreview.engine.text import printable

# Control characters and the marks that reorder text could make a terminal show something else.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def for_terminal(text: str) -> str:
    return _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], printable(text))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _change(finding: Finding) -> str:
    return finding.text if finding.fix is None else f"{finding.text} → {finding.fix or '(remove)'}"


def text_of_findings(findings: Iterable[Finding]) -> str:
    lines = [
        f"{each.path}:{each.line}:{each.column}: {_change(each)}: {each.message} [{each.rule}, {each.confidence}]"
        for each in findings
    ]
    return "".join(f"{for_terminal(line)}\n" for line in lines)


def as_text(report: Report) -> str:
    lines = [
        f"{each.path}:{each.line}:{each.column}: unverified: {each.url}: {each.reason}" for each in report.unverified
    ]
    lines += [f"{notice.path}: skipped: {notice.reason}" for notice in report.skipped]
    sure = sum(finding.confidence == "sure" for finding in report.findings)
    advice = f" --diff shows the {sure:,} sure, and --fix mends them." if sure else ""
    lines.append(f"{_counted(len(report.findings), 'finding')} in {_counted(report.files, 'file')} read.{advice}")
    return text_of_findings(report.findings) + "".join(f"{for_terminal(line)}\n" for line in lines)


def as_json(report: Report) -> str:
    findings = [finding.as_json() for finding in report.findings]
    skipped = [notice._asdict() for notice in report.skipped]
    unverified = [link._asdict() for link in report.unverified]
    return (
        json.dumps({"findings": findings, "unverified": unverified, "skipped": skipped, "files": report.files}) + "\n"
    )


def as_sarif(report: Report) -> str:
    from docsreview.engine.sarif import sarif_log

    return json.dumps(sarif_log(report.findings, report.skipped), indent=1) + "\n"


def _workflow_command(level: str, message: str, **properties: object) -> str:
    def escaped(text: object, special: str) -> str:
        return for_terminal(re.sub(f"[{special}]", lambda match: f"%{ord(match[0]):02X}", str(text)))

    listed = ",".join(name + "=" + escaped(value, "%\r\n:,") for name, value in properties.items())
    return f"::{level} {listed}::" + escaped(message, "%\r\n") + "\n"


def as_github(report: Report) -> str:
    lines = [
        _workflow_command(
            "error" if each.confidence == "sure" else "warning",
            f"{_change(each)}: {each.message}",
            file=each.path,
            line=each.line,
            col=each.column,
            endColumn=each.column + len(each.text),
            title=each.rule,
        )
        for each in report.findings
    ]
    lines += [_workflow_command("notice", f"Skipped: {notice.reason}", file=notice.path) for notice in report.skipped]
    return "".join(lines)


FORMATTERS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}
