import pytest


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("// NewWatcher makes one.\nfunc newWatcher() {}", [("NewWatcher", "newWatcher", "sure")]),
        ("// waitOnLowest will wait.\nfunc waitOnLastRev() {}", [("waitOnLowest", "waitOnLastRev", "likely")]),
        ("// Open opens.\nfunc Open() {}\n\n// Open shuts.\nfunc Shut() {}", [("Open", "Shut", "likely")]),
        ("type A struct {\n\t// MaxRetires is a limit.\n\tMaxRetries int\n}", [("MaxRetires", "MaxRetries", "likely")]),
        ("type A struct {\n\t// maxRetries is a limit.\n\tMaxRetries int\n}", []),
        ("// Helper checks things.\nfunc checkAll() {}", []),
        ("// JobQueue implements Stringer.\nfunc (q JobQueue) String() string {}", []),
    ],
)
def test_a_go_comment_opens_with_its_own_name(found, code, wanted):
    assert [(each.text, each.fix, each.confidence) for each in found({"a.go": f"package a\n\n{code}\n"})] == wanted


@pytest.mark.parametrize(
    ("path", "code", "wanted"),
    [
        ("a.proto", "service A {\n  // UserGrant grants.\n  rpc UserGrantRole(B) returns (C);\n}", "UserGrantRole"),
        ("a.h", "void TuneForLogWrite();\n\n// TuneForLogWrite will tune.\nvoid TuneForLogRead();", "TuneForLogRead"),
        ("a.h", "// Gets the size of it.\nint getSize();\n\n// Gets the size of it.\nvoid setSize(int a);", "Sets"),
        (
            "Texts.java",
            'class Texts {\nvoid trim() {}\n/**\n * Texts.trim(" a") = "a"\n */\nvoid trimStart(String a) {}\n}',
            "trimStart",
        ),
        ("a.py", 'def to_red(a): ...\n\ndef to_blue(a):\n    """Tints.\n\n    >>> to_red(1)\n    """\n', "to_blue"),
        (
            "a.py",
            'def sync_all():\n    fail("It seems sync_all failed")\n\n'
            'def sync_data():\n    fail("It seems sync_all failed")\n',
            "sync_data",
        ),
        (
            "A.java",
            'class A {\n  void a(Task command) {\n    checkNotNull(command, "command");\n  }\n'
            '  void b(Pool factory) {\n    checkNotNull(factory, "command");\n  }\n}',
            "factory",
        ),
    ],
)
def test_text_that_speaks_of_a_sibling_gets_its_own_subject(found, path, code, wanted):
    assert [each.fix for each in found({path: code})] == [wanted]


def test_a_wrapper_may_be_described_by_what_it_wraps(fixes):
    code = 'def pad2d(a):\n    """Pad a 2D grid."""\n\n\ndef pad3d(a):\n    """Pad a 2D grid."""\n    return pad2d(a)\n'
    assert fixes({"a.py": code}) == []


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Consumes this `BufWriter`.", [("BufWriter", "BufReader")]),
        ("`BufWriter` keeps all its bytes in one array.", [("BufWriter", "BufReader")]),
        ("For the other direction of it, see `BufWriter`.", []),
    ],
)
def test_a_line_from_the_file_of_a_sibling_type_gets_its_own_type(fixes, line, wanted):
    files = {f"buf_{word.lower()}.rs": f"/// {line}\npub struct Buf{word} {{}}\n" for word in ("Reader", "Writer")}
    assert fixes(files) == wanted


def test_two_sibling_files_that_swapped_a_line_are_both_mended(fixes):
    code = 'class {}Pool(Pool):\n    """Pools.\n\n    :class:`{}Pool` requires sorted indices as its input.\n    """\n'
    files = {"gru.py": code.format("GRU", "MLP"), "mlp.py": code.format("MLP", "GRU")}
    assert fixes(files) == [("MLPPool", "GRUPool"), ("GRUPool", "MLPPool")]


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ('def f(a: "Gird") -> None: ...', [("Gird", "Grid")]),
        ("def f(a) -> list[Gird]: ...", [("Gird", "Grid")]),
        ("a = []  # type: list[Gird]", [("Gird", "Grid")]),
        ('def f(a: Literal["Gird"]) -> None: ...', []),
        ('a = {"key": "Gird"}', []),
        ("def f(a: List[int]) -> Grid: ...", []),
    ],
)
def test_an_annotation_with_a_slip_is_found_and_never_sure(found, code, wanted):
    findings = found({"a.py": f"from __future__ import annotations\nclass Grid: ...\n{code}\n"})
    assert [(each.text, each.fix) for each in findings] == wanted
    assert all((each.place, each.confidence) == ("annotation", "likely") for each in findings)


@pytest.mark.parametrize(("neighbours", "wanted"), [(("Blur", "Crop"), [("_size_1_t", "_size_2_t")]), (("Blur",), [])])
def test_a_numbered_type_follows_its_dimension_where_the_neighbours_do(fixes, neighbours, wanted):
    classes = [("Pool1d", 1), ("Pool2d", 1), *((f"{name}2d", 2) for name in neighbours)]
    code = "".join(f"class {name}:\n    def __init__(self, size: _size_{n}_t): ...\n" for name, n in classes)
    assert fixes({"a.py": code}) == wanted
