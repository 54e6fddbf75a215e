"""reStructuredText. docutils reads 0.6 MB a second, so the blocks of code are found by pattern."""

from functools import cached_property

from docsreview.engine.readers.passage import Passage, Sample
from docsreview.engine.readers.reading import PageReading
from docsreview.engine.readers.samples import find_samples


class RstPage(Passage):
    @cached_property
    def samples(self) -> list[Sample]:
        return find_samples(self.body)


class RstReading(PageReading):
    passage_type = RstPage
