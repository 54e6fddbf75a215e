import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from docsreview.engine.edits import apply_edits
from docsreview.errors import UserError
from docsreview.services import changes, files, triage, writing
from docsreview.views.markdown_preview import rendered
from tests.support.app import decide, rescan

PAGE = "# Widgets\r\n\r\nThey spin.\r\n\r\nYou recieve one.\r\n"
LINES = st.lists(st.sampled_from(["", "  ", "one", "two", "é 🙂"]), max_size=6)


def write(repository, user, path, first, last, text, **options):
    return writing.save(repository, user, writing.draft(files.read(repository, path), first, last, text), "", **options)


def file_of(data):
    return files.TextFile("a.md", "", data, files.lines_of(data))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(LINES, LINES, LINES, LINES, st.sampled_from(["\n", "\r\n"]))
def test_the_edit_makes_exactly_the_lines_that_were_typed(above, old, below, new, end):
    assume(old and new != old and new != [""] and (above or below or new) and (new or old != [""]))
    data = "".join(line + end for line in [*above, *old, *below]).encode()
    written = writing.draft(file_of(data), len(above) + 1, len(above) + len(old), "\r\n".join(new))
    assert apply_edits(data, [written.edit]).data.decode() == "".join(line + end for line in [*above, *new, *below])


def test_a_draft_that_cannot_be_right_is_refused():
    file = file_of(b"caf\xe9\none\n")
    refusals = {
        (0, 1, "x"): "Choose lines from 1 to 2",
        (2, 3, "x"): "Choose lines",
        (2, 2, "one"): "stands there now",
        (2, 2, "a\0"): "control character",
        (2, 2, "é"): "not UTF-8",
        (2, 2, "x" * 50_001): "at most",
    }
    for arguments, complaint in refusals.items():
        with pytest.raises(UserError, match=complaint):
            writing.draft(file, *arguments)


def test_a_written_fix_follows_its_file_and_is_fixed_when_its_text_arrives(scanned, admin, checkout):
    repository = scanned({"README.md": PAGE})
    finding = write(repository, admin, "README.md", 3, 3, "They spin.\r\n\r\nThey also hum.")
    assert write(repository, admin, "README.md", 3, 3, "They spin.\n\nThey also hum.") == finding

    checkout.commit({"README.md": None, "intro.md": PAGE.replace("\r\n", "\r\n\r\nNew.\r\n", 1)})
    rescan(repository)
    finding.refresh_from_db()
    assert (finding.state, finding.path, finding.line, finding.writer) == ("accepted", "intro.md", 5, admin)
    assert b" They spin.\r\n \r\n+They also hum.\r\n+\r\n" in changes.build_patch(repository).data

    checkout.commit({"intro.md": PAGE.replace("spin.", "spin.\r\n\r\nThey also hum.")})
    assert rescan(repository).fixed == 1
    assert repository.findings.get(pk=finding.pk).state == "fixed"


def test_the_engine_checks_the_new_text_and_nothing_is_saved_when_it_objects(scanned, admin):
    repository = scanned({"README.md": PAGE, "a.py": '"""Widgets."""\n', "logo.dat": b"\0\1"})
    with pytest.raises(writing.NewFaultsError) as refusal:
        write(repository, admin, "README.md", 3, 3, "They are seperate, as [shown](gone.md).")
    assert len(refusal.value.problems) == 2
    with pytest.raises(UserError, match="parse"):
        write(repository, admin, "a.py", 1, 1, '"""Widgets.')
    decide(repository, admin)
    with pytest.raises(UserError, match="already accepted at line 5"):
        write(repository, admin, "README.md", 5, 5, "You get one.")
    for path, complaint in {"logo.dat": "not text", "../README.md": "no file"}.items():
        with pytest.raises(UserError, match=complaint):
            files.read(repository, path)
    assert not repository.findings.filter(writer=admin).exists()


def test_a_rewritten_fix_replaces_the_first_and_undo_loses_neither(scanned, admin):
    repository = scanned({"README.md": PAGE})
    first = write(repository, admin, "README.md", 3, 3, "They turn.")
    write(repository, admin, "README.md", 3, 3, "They whirl.", replaces=(first.pk, 1))
    written = repository.findings.filter(writer=admin).values_list("fix", "state")
    assert dict(written.all()) == {"They turn.": "dismissed", "They whirl.": "accepted"}
    triage.undo(repository, admin)
    assert dict(written.all()) == {"They turn.": "accepted", "They whirl.": "open"}


def test_the_preview_shows_whole_blocks_and_nothing_that_runs_or_loads():
    lines = ["Before.", "", "```", "<b>", "", "code", "```", "", "[a][b] ![c](http://x/i.png)", "", "[b]: https://x/"]
    assert rendered(lines, 6, 6) == "<pre><code>&lt;b&gt;\n\ncode\n</code></pre>\n"
    assert 'href="https://x/"' in rendered(lines, 9, 9)
    assert "i.png" not in rendered(lines, 9, 9)
    html = rendered(['<p hx-post="/x" onclick="x" style="x" id="x"><a href="javascript:x">a</a><form>'], 1, 1)
    assert html == '<p><a target="_blank" rel="noopener noreferrer">a</a></p>'
