"""Which stored finding each one of a scan is."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from docsreview.engine.contexts import Context
from docsreview.engine.pairing import Sighting, pair, squeezed
from docsreview.models import Finding, Presence

FINGERPRINT_VERSION = 1

Pair = tuple[Finding, Finding]


class Matching(NamedTuple):
    pairs: list[Pair]
    """Each stored finding that was seen again, and how it looks now."""
    new: list[Finding]
    missing: list[Finding]


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def fingerprint(finding: Finding) -> str:
    """Free of line numbers. Identical lines of one file share it; `match` tells them apart by their neighbours."""
    parts = finding.rule, finding.quoted_path, finding.text, squeezed(finding.source_line)
    return f"{FINGERPRINT_VERSION}:{digest(*parts)[:32]}"


def _sighting(row: Finding) -> Sighting:
    context = Context(row.source_line, row.lines_before, row.lines_after)
    is_present, is_fixed = row.presence == Presence.PRESENT, row.presence == Presence.FIXED
    return Sighting(row.rule, row.quoted_path, row.text, row.line, row.column, context, is_present, is_fixed)


def match(stored: Iterable[Finding], seen: Iterable[Finding], renames: Mapping[str, str]) -> Matching:
    """`renames` gives new quoted paths by old ones. Stored findings are moved accordingly, in memory."""
    stored, seen = list(stored), list(seen)
    for finding in stored:
        finding.quoted_path = renames.get(finding.quoted_path, finding.quoted_path)
        # Computed afresh, which follows the rename and also survives a new version of the fingerprint.
        finding.fingerprint = fingerprint(finding)
    pairs = dict(pair(list(map(_sighting, stored)), list(map(_sighting, seen))))
    known = set(pairs.values())
    return Matching(
        [(stored[old], seen[new]) for old, new in pairs.items()],
        [finding for number, finding in enumerate(seen) if number not in known],
        [finding for number, finding in enumerate(stored) if number not in pairs],
    )
