from hypothesis import given, settings
from hypothesis import strategies as st

from docsreview.engine.edits import Edit, apply_edits

SAVED_AS = st.sampled_from(
    [
        (b"", "utf-8"),
        (b"\xef\xbb\xbf", "utf-8"),
        (b"\xff\xfe", "utf-16-le"),
        (b"\xfe\xff", "utf-16-be"),
        (b"", "latin-1"),
    ]
)
LINE = st.text("ab é\t\x0c😀\u2028", min_size=1, max_size=6)
LINES = st.lists(st.tuples(LINE, st.sampled_from(["\n", "\r\n", "\r"])), max_size=4)


@settings(derandomize=True, database=None, deadline=None)
@given(SAVED_AS, LINES, LINE, LINE, LINES, st.booleans())
def test_an_edit_changes_only_its_own_bytes(saved_as, above, left, right, below, ends_in_newline):
    mark, encoding = saved_as

    def saved(word):
        text = "".join(map("".join, above)) + f"{left}{word}{right}\n" + "".join(map("".join, below))
        return mark + (text if ends_in_newline else text.rstrip("\r\n")).encode(encoding, "replace")

    edited = apply_edits(saved("wrong"), [Edit(len(above) + 1, len(left) + 1, "wrong", "right one")])
    assert (edited.data, edited.left_out) == (saved("right one"), [])


def test_an_edit_follows_its_line_when_lines_have_moved():
    edit = Edit(1, 3, "teh", "the", source_line="a teh b")
    assert apply_edits(b"x teh y\nnew\na teh b\n", [edit]).data == b"x teh y\nnew\na the b\n"


def test_new_lines_take_the_files_line_ends():
    assert apply_edits(b"a b\r\nc d\r\n", [Edit(1, 3, "b\nc", "1\n2\n3")]).data == b"a 1\r\n2\r\n3 d\r\n"


def test_an_edit_that_cannot_be_made_safely_is_left_out_with_its_reason():
    edits = [
        Edit(1, 1, "one", "1"),
        Edit(1, 2, "ne", "2"),
        Edit(2, 1, "gone", "3"),
        Edit(9, 1, "two", "4", source_line="two"),
        Edit(9, 1, "", "5"),
        Edit(4, 1, "caf", "thé"),
    ]
    edited = apply_edits(b"one\ntwo\ntwo\ncaf\xe9", edits)
    assert edited.data == b"1\ntwo\ntwo\ncaf\xe9"
    assert {edit.new: reason for edit, reason in edited.left_out} == {
        "2": "It overlaps another fix",
        "3": "Its text has changed",
        "4": "Its line has moved, and several now read the same",
        "5": "Its text has changed",
        "thé": "The file is not UTF-8, so only plain ASCII can be written into it",
    }
