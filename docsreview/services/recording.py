"""Writing a scan's findings over the stored ones: every decision stays, and what has gone is marked."""

import contextlib
import functools
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from django.db.models import F, QuerySet

from docsreview.engine.text import LINE_END, decode, printable
from docsreview.git.commits import read_files
from docsreview.models import Finding, Presence, Scan, State, Verdict
from docsreview.models.finding import Origin
from docsreview.models.stored_edit import quote_path, unquote_path
from docsreview.services import batches, dismissals, identity, sources, writing
from docsreview.services.engine_process import Outcome
from docsreview.services.jobs import Claim

STAGE = "Saving findings"
# What a scan may overwrite. The fields of decisions are not among them.
_REPORTED_FIELDS = (
    *("kind", "path", "line", "column", "fix", "confidence", "place", "message", "candidates", "evidence"),
    *("source_line", "lines_before", "lines_after"),
)
_SCANNED_FIELDS = (
    *_REPORTED_FIELDS,
    "fingerprint",
    "cause",
    "quoted_path",
    "position",
    "search_text",
    "report_digest",
    "presence",
)
T = TypeVar("T")


def record(claim: Claim[Scan], outcome: Outcome) -> None:
    scan = claim.job
    claim.report(STAGE)
    renames = _renames(scan)
    stored, unmatched = _differences(scan, outcome.findings, renames)

    def as_rows(reports: Sequence[tuple[str, dict[str, Any]]]) -> list[Finding]:
        return [_as_row(scan, *each) for each in reports]

    if not stored:
        # As at a first scan. Each batch is then made while others have their turn at the database.
        _in_turns(claim, unmatched, lambda reports: batches.prepare_saving(as_rows(reports)))
    matching = identity.match(stored, as_rows(unmatched) if stored else [], renames)
    fixed, withdrawn = _sort_missing(scan, outcome, matching.missing)

    def mark_fixed(findings: Sequence[Finding]) -> None:
        claim.save(fixed=scan.fixed + _rows(findings).update(presence=Presence.FIXED))

    _in_turns(claim, matching.pairs, lambda pairs: _prepare_update(scan, pairs))
    _in_turns(claim, matching.new, batches.prepare_saving)
    _in_batches(claim, fixed, mark_fixed)
    _in_batches(claim, withdrawn, lambda findings: _rows(findings).update(presence=Presence.WITHDRAWN))
    _in_batches(claim, [each for each in matching.missing if each.path != _shown_path(each)], _follow_renames)
    _in_batches(claim, writing.follow(scan, renames), lambda findings: writing.save_followed(claim, findings))
    unjudged = scan.repository.findings.filter(state=State.OPEN, decision=None)
    for rule, ids in dismissals.covered(scan.repository, unjudged):
        _in_batches(claim, ids, functools.partial(dismissals.apply_unasked, rule))


def _differences(
    scan: Scan, reported: list[dict[str, Any]], renames: Mapping[str, str]
) -> tuple[list[Finding], list[tuple[str, Any]]]:
    """Stored findings, and reports with their digests, less those alike in both. Most are, and are never loaded."""
    unmatched = {hashlib.blake2b(json.dumps(each).encode(), digest_size=16).hexdigest(): each for each in reported}
    stored = scan.repository.findings.filter(origin=Origin.RULE)
    wanted = []
    for number, digest in stored.filter(presence=Presence.PRESENT).values_list("pk", "report_digest"):
        if unmatched.pop(digest, None) is None:
            wanted.append(number)
    if unmatched or renames:
        # One that has gone matters only if it may have come back, or its file has moved.
        texts = {printable(each["text"]) for each in unmatched.values()}
        gone = stored.filter(state__in=[Presence.FIXED, Presence.WITHDRAWN]).values_list("pk", "text", "quoted_path")
        wanted += [number for number, text, path in gone if text in texts or path in renames]
    loaded = Finding.objects.in_bulk(wanted).values()
    return list(loaded), list(unmatched.items())


def _in_turns(claim: Claim[Scan], items: Sequence[T], prepare: Callable[[Sequence[T]], Callable[[], object]]) -> None:
    """`prepare` returns what writes a batch. Only that runs under the lock."""
    turns = batches.Turns()
    for done, batch in batches.batches_of(items):
        write = prepare(batch)
        with turns.take(), claim.transaction(steps_done=done, steps=len(items)):
            write()


def _in_batches(claim: Claim[Scan], items: Sequence[T], write: Callable[[Sequence[T]], object]) -> None:
    _in_turns(claim, items, lambda batch: functools.partial(write, batch))


def _rows(findings: Iterable[Finding]) -> QuerySet[Finding]:
    return Finding.objects.filter(pk__in=[finding.pk for finding in findings])


def _shown_path(finding: Finding) -> str:
    return printable(unquote_path(finding.quoted_path))


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else printable(value)
    if isinstance(value, dict):
        return {key: _storable(each) for key, each in value.items()}
    return [_storable(each) for each in value] if isinstance(value, list) else value


def _as_row(scan: Scan, digest: str, reported: dict[str, Any]) -> Finding:
    fields = {name: _storable(reported[name]) for name in ("rule", "text", *_REPORTED_FIELDS)}
    row = Finding(repository_id=scan.repository_id, first_scan_id=scan.pk, report_digest=digest, **fields)
    row.quoted_path = quote_path(reported["path"])
    row.cause = identity.digest(reported["rule"], reported["cause"])[:16]
    # A replacement that cannot be stored faithfully would be written wrongly.
    row.fix = row.fix if row.fix == reported["fix"] else None
    row.candidates = [candidate for candidate in row.candidates if candidate in reported["candidates"]]
    row.fingerprint = identity.fingerprint(row)
    row.set_keys()
    return row


def _renames(scan: Scan) -> dict[str, str]:
    previous = scan.repository.last_scan
    renames = sources.clone_of(scan.repository).renames(previous.commit, scan.commit) if previous else {}
    return {quote_path(old): quote_path(new) for old, new in renames.items()}


def _prepare_update(scan: Scan, pairs: Sequence[identity.Pair]) -> Callable[[], None]:
    for old, new in pairs:
        new.pk = old.pk
    save = batches.prepare_saving([new for _, new in pairs], _SCANNED_FIELDS)

    def update() -> None:
        save()
        _rows(old for old, new in pairs if old.fix != new.fix).update(revision=F("revision") + 1)
        returned = _rows(old for old, _ in pairs if old.presence == Presence.FIXED)
        returned.update(has_regressed=True, first_scan=scan, pull_request=None, revision=F("revision") + 1)
        # Somebody undid the fix, perhaps on purpose, so it is not proposed again unasked.
        returned.filter(verdict=Verdict.ACCEPTED).update(verdict=Verdict.OPEN, decision=None)

    return update


def _follow_renames(findings: Sequence[Finding]) -> None:
    for finding in findings:
        finding.path = _shown_path(finding)
        finding.report_digest = ""
        finding.set_keys()
    Finding.objects.bulk_update(
        findings, ["path", "quoted_path", "fingerprint", "position", "search_text", "report_digest"]
    )


def _sort_missing(scan: Scan, outcome: Outcome, missing: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Those that were fixed, and those no longer asked for. Of the rest, this scan could say nothing."""
    previous = scan.repository.last_scan
    missing = [each for each in missing if each.presence == Presence.PRESENT]
    if previous and previous.branch != scan.branch:
        return [], missing
    if not missing:
        return [], []
    has_new_settings = previous is None or previous.settings_stamp != scan.settings_stamp
    skipped = {notice.path for notice in outcome.skipped}
    reported = {(each["path"], each["line"], each["text"]) for each in outcome.findings}
    line_numbers = _line_numbers(scan, {unquote_path(each.quoted_path) for each in missing})
    fixed, withdrawn = [], []
    for finding in missing:
        path = unquote_path(finding.quoted_path)
        numbers = line_numbers.get(path, {}).get(finding.source_line, ())
        still_stands = any((path, number, finding.text) not in reported for number in numbers)
        if finding.rule not in outcome.rules:
            withdrawn += [finding] if has_new_settings else []
        elif path in skipped and (still_stands or path not in line_numbers):
            continue
        # A link or a name can be mended at its other end, but a typo only where it stands.
        elif still_stands and (has_new_settings or finding.kind == "typo"):
            withdrawn.append(finding)
        else:
            fixed.append(finding)
    return fixed, withdrawn


def _line_numbers(scan: Scan, paths: set[str]) -> dict[str, dict[str, list[int]]]:
    """For each of these files that can be read, where each line's text stands."""
    found: dict[str, dict[str, list[int]]] = {}
    for path, file in read_files(sources.clone_of(scan.repository).git_dir, scan.commit, paths).items():
        with contextlib.suppress(UnicodeError):
            lines = LINE_END.split(printable(decode(file.data).text))
            found[path] = defaultdict(list)
            for number, line in enumerate(lines, 1):
                found[path][line].append(number)
    return found
