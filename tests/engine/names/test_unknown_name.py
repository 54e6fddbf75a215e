import pytest

CODE = """
class FrameListShape:
    def read_headers(self, max_frame_size):
        pass


class UniqueKeyValidator:
    pass
"""


@pytest.mark.parametrize(
    ("sentence", "text", "fix", "confidence"),
    [
        ("Make a FrameListShpae first.", "FrameListShpae", "FrameListShape", "sure"),
        ("Set `max_frmae_size`.", "max_frmae_size", "max_frame_size", "sure"),
        ("Make a `FrameShapeList` first.", "FrameShapeList", "FrameListShape", "likely"),
        ("Call `read_header()` first.", "read_header", "read_headers", "likely"),
        ("Add a `UniqueKeyValidation`.", "UniqueKeyValidation", "UniqueKeyValidator", "likely"),
        ("Call `FramelistShape()` first.", "FramelistShape", "FrameListShape", "likely"),
        ("Give it a `BinaryPropogator`.", "BinaryPropogator", "BinaryPropagator", "likely"),
    ],
)
def test_a_slip_in_a_name_is_mended(found, sentence, text, fix, confidence):
    (finding,) = found({"frames.py": CODE, "README.md": sentence})
    assert (finding.rule, finding.text, finding.fix, finding.confidence) == ("unknown-name", text, fix, confidence)


@pytest.mark.parametrize(
    "sentence",
    [
        "All FrameListShapes are equal.",
        "In JSON it is `maxFrameSize`.",
        "Use `write_headers()` of another library.",
        "See https://example.com/FrameListShpae for more.",
        "We fixed the typo `max_frmae_size`.",
        "Any of `read_header*` will do.",
        "```js\nexport default () => {\n  return read_header()\n}\n```",
        "Call one of the FrameListShape.read___headers() methods.",
        "The _FramelistShape_ is emphasised.",
        "```python\nmax_frames_size = 3\nprint(max_frames_size)\n```",
    ],
)
def test_what_only_looks_like_a_slip_is_left_alone(fixes, sentence):
    assert fixes({"frames.py": CODE, "README.md": sentence}) == []


def test_the_evidence_is_the_definition_and_not_a_use(found):
    files = {"a_user.py": "print(FrameListShape)", "frames.py": CODE, "README.md": "Make a `FrameShapeList`."}
    ((evidence,),) = [finding.evidence for finding in found(files)]
    assert (evidence.path, evidence.line, evidence.text) == ("frames.py", 2, "class FrameListShape:")


def test_a_line_of_a_docstring_is_no_definition(found):
    code = 'def load(a, max_frame_size):\n    """Loads.\n\n    max_frame_size: A limit.\n    """\n'
    (finding,) = found({"frames.py": code, "README.md": "Set `max_frmae_size`."})
    assert finding.evidence[0].line == 1


@pytest.mark.parametrize(
    ("code", "mention"),
    [
        ("class CostFunction: ...\nclass CostFunctor: ...", "CostFunctions"),
        ("class MyCostFunctor: ...", "`MyCostFunction`"),
        ("def bytes_to_text(): ...", "text_to_bytes()"),
    ],
)
def test_a_plural_a_placeholder_and_an_inverse_are_no_slips(fixes, code, mention):
    assert fixes({"a.py": f"# Made for {mention} here.\n{code}\n"}) == []


def test_many_comments_do_not_make_a_name_real(fixes):
    comments = {f"user{number}.py": "# Respect max_frmae_size here.\n" for number in range(6)}
    assert fixes({"frames.py": CODE, **comments}) == [("max_frmae_size", "max_frame_size")] * 6


@pytest.mark.parametrize(
    "files",
    [
        {"vendor/other.py": "max_frmae_size = 1"},
        {"max_frmae_size.txt": "1"},
        {"types.js": "/** @typedef {number} max_frmae_size */"},
    ],
)
def test_a_name_in_vendored_code_a_path_or_a_typedef_is_real(fixes, files):
    assert fixes({"frames.py": CODE, "README.md": "Set `max_frmae_size`.", **files}) == []


def test_a_changelog_keeps_its_old_names_but_not_its_misspellings(fixes):
    log = "- Add `read_header()`.\n- Add `max_frmae_size`.\n"
    assert fixes({"frames.py": CODE, "CHANGELOG.md": log}) == [("max_frmae_size", "max_frame_size")]


def test_the_name_in_the_same_file_is_preferred(found):
    files = {"a.py": "def load_table(): ...", "b.py": "# Calls load_talbe.\ndef load_table(): ...\n"}
    assert [finding.evidence[0].path for finding in found(files)] == ["b.py"]


def test_the_name_in_the_same_folder_is_preferred_next(found):
    files = {"a/a.py": "def load_tiles(): ...", "b/b.py": "def load_times(): ...", "b/c.py": "# Calls load_tizes.\n"}
    (finding,) = found(files)
    assert (finding.fix, finding.candidates, finding.confidence) == ("load_times", ("load_tiles",), "likely")


def test_a_message_is_never_sure(found):
    (finding,) = found({"frames.py": CODE + '\nraise ValueError("The max_frmae_size is too small")'})
    assert (finding.place, finding.confidence) == ("message", "likely")


def test_the_comment_of_a_class_that_gives_it_another_name_is_mended(fixes):
    code = "// A BlockHashIndex finds the blocks of a key.\nclass BlockPrefixIndex {};\n"
    assert fixes({"block_prefix_index.h": code}) == [("BlockHashIndex", "BlockPrefixIndex")]
