"""The forms in which `check` prints its report."""

import re
from collections.abc import Callable, Iterable

from docsreview.engine.findings import Finding, Report
from docsreview.engine.regexes import regex
from docsreview.engine.text import printable

# Control characters and the marks that reorder text could make a terminal show something else.
_UNSAFE = regex("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# A CI runner obeys a line that starts with `::`, or has `##[` or `##vso[` anywhere in it.
_RUNNER_COMMAND = regex(r"#(?=#(?:vso|teamcity)?\[)")


def _shown(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], printable(text))


def for_terminal(line: str) -> str:
    line = _shown(line)
    line = line.replace(":", r"\x3a", 1) if line.lstrip().startswith("::") else line
    return _RUNNER_COMMAND.sub(r"\\x23", line) if "##" in line else line


def _json(value: object) -> str:
    import json

    text = json.dumps(value)
    return (_RUNNER_COMMAND.sub(r"\\u0023", text) if "##" in text else text) + "\n"


def counted(number: int, noun: str) -> str:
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
    return text_of_findings(report.findings) + "".join(f"{for_terminal(line)}\n" for line in lines)


def summary_of(report: Report, since: str | None) -> str:
    count = len(report.findings)
    found = counted(count, "finding") if since is None else f"{counted(count, 'new finding')} since {since.strip()},"
    sure = sum(finding.confidence == "sure" for finding in report.findings)
    advice = f" --diff shows the {sure:,} sure, and --fix mends them." if sure else ""
    return for_terminal(f"{found} in {counted(report.files, 'file')} read.{advice}") + "\n"


def as_json(report: Report) -> str:
    findings = [finding.as_json() for finding in report.findings]
    skipped = [notice._asdict() for notice in report.skipped]
    unverified = [link._asdict() for link in report.unverified]
    return _json({"findings": findings, "unverified": unverified, "skipped": skipped, "files": report.files})


def as_sarif(report: Report) -> str:
    from docsreview.engine.sarif import sarif_log

    return _json(sarif_log(report.findings, report.skipped))


def _workflow_command(level: str, message: str, **properties: object) -> str:
    def escaped(text: object, special: str) -> str:
        return _shown(re.sub(f"[{special}]", lambda match: f"%{ord(match[0]):02X}", str(text)))

    listed = ",".join(name + "=" + escaped(value, "%\r\n:,") for name, value in properties.items())
    return f"::{level} {listed}::" + escaped(message, "%\r\n") + "\n"


def as_github(report: Report) -> str:
    lines = [
        _workflow_command(
            "error" if each.confidence == "sure" else "warning",
            # GitHub annotates only the first few. The job's log shows the rest, with their message alone.
            f"{each.path}:{each.line}:{each.column}: {_change(each)}: {each.message}",
            file=each.path,
            line=each.line,
            col=each.column,
            endColumn=each.column + len(each.text),
            title=f"docsreview ({each.rule})",
        )
        for each in report.findings
    ]
    lines += [
        _workflow_command("notice", f"{path}: skipped: {reason}", file=path, title="docsreview")
        for path, reason in report.skipped
    ]
    return "".join(lines)


FORMATTERS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}
