"""What a rule is."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from docsreview.engine import limits
from docsreview.engine.documents import Document
from docsreview.engine.findings import Evidence, Finding, Kind
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import ReadError
from docsreview.engine.repository import Collector, Repository


class Rule(NamedTuple):
    name: str
    kind: Kind
    manual: str
    """The docstring of the rule's file: a line that sums it up, then its page in the manual."""
    collectors: tuple[Collector, ...]
    """Those whose facts `check` asks for, so that one pass over the files serves all rules."""
    check: Callable[[Repository], Iterable[Finding]] | None
    """None for a rule that needs the network, and so is run by the prober."""
    team: str = ""
    """Rules of one team, or else of one kind, share their indexes, and so run in one process."""

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]

    def finding(
        self,
        document: Document,
        passage: Passage,
        span: tuple[int, int],
        fix: str | None,
        *,
        sure: bool,
        message: str,
        cause: str,
        candidates: Sequence[str] = (),
        evidence: Sequence[Evidence] = (),
    ) -> Finding:
        """A finding at `span` of the passage, with its replacements escaped for that place."""
        document.findings_made += 1
        if document.findings_made > limits.MOST_FINDINGS_IN_A_FILE:
            raise ReadError(limits.TOO_MANY_FINDINGS)
        fix = None if fix is None else passage.escaped(fix)
        return Finding(
            self.kind,
            self.name,
            document.path,
            *document.position(passage.start + span[0]),
            text=passage.raw[span[0] : span[1]],
            fix=fix,
            confidence="sure" if sure else "likely",
            message=message,
            cause=cause,
            place=passage.place,
            candidates=tuple(filter(None, map(passage.escaped, candidates))),
            evidence=tuple(evidence),
        )


def collected(collector: Callable[[Document], list[Finding]]) -> Callable[[Repository], Iterable[Finding]]:
    """The check of a rule that judges each file alone, so that its collector gives the findings."""
    return lambda repository: [finding for found in repository.facts(collector).values() for finding in found]
