import pytest


def python(signature, docstring, above=""):
    body = "\n".join(f"    {line}" if line else "" for line in docstring.split("\n"))
    return {"work.py": f'{above}def work({signature}):\n    """Works.\n\n{body}\n    """\n'}


CLASS = 'class A:\n    """A.\n\n    Args:\n        amount: How many.\n    """\n'


@pytest.mark.parametrize(
    "files",
    [
        python("path, count", "Args:\n    path: Where.\n    amount (int): How many."),
        python("path, count", "Parameters\n----------\npath : str\n    Where.\namount : int\n    How many."),
        python("path, count", ":param path: Where.\n:param int amount: How many."),
        {"a.rst": ".. function:: work(path[, count])\n\n   :param path: Where.\n   :param amount: How many.\n"},
        {"a.h": "/// \\param[in] path Where.\n/// \\param amount How many.\nvoid work(char *path, int count);"},
        {"a.cu": "/** @param amount How many. */\n__global__ void work(int count) {}"},
        {"A.java": "class A {\n/**\n * @param <T> Any.\n * @param amount How many.\n */\n<T> void work(T count) {}\n}"},
        {"a.js": "/**\n * @param {{a: number}} [amount] How many.\n */\nconst work = (count) => count;"},
        {"a.ts": "class A {\n  /** @param amount - How many. */\n  private work(count: number): void {}\n}"},
        {"a.rs": "/// # Arguments\n///\n/// * `amount` - How many.\nfn work(count: u8) {}"},
        {"a.rs": "/// Reads `amount` bytes from `path`.\nfn work(path: &str, count: u8) {}"},
        {"a.py": f"{CLASS}    def __init__(self, count): ..."},
        {"a.py": f"@dataclass\n{CLASS}    count: int"},
    ],
)
def test_one_extra_and_one_undocumented_name_make_a_rename(found, files):
    assert [(each.text, each.fix, each.confidence) for each in found(files)] == [("amount", "count", "likely")]


def test_a_slip_for_one_parameter_is_sure_and_shows_the_signature(found):
    (finding,) = found(python("path, include_buffers", "Args:\n    include_buffer: Whether to."))
    assert (finding.fix, finding.confidence) == ("include_buffers", "sure")
    assert (finding.evidence[0].line, finding.evidence[0].text) == (1, "def work(path, include_buffers):")


def test_a_parameter_that_is_gone_has_no_fix(fixes):
    assert fixes(python("path", "Args:\n    path: Where.\n    amount: How many.")) == [("amount", None)]


def test_the_second_entry_of_one_name_is_for_the_undocumented_parameter(found):
    (finding,) = found(python("source, target", "Args:\n    source: From where.\n    source: To where."))
    assert (finding.line, finding.fix) == (6, "target")


def test_a_type_field_follows_its_parameter(fixes):
    docstring = ":param path: Where.\n:type path: str\n:param count: How many.\n:type path: int"
    assert fixes(python("path, count", docstring)) == [("path", "count")]


def test_an_example_passes_a_keyword_that_its_subject_lacks(fixes):
    assert fixes(python("backoff_factor=1", ">>> work(backoff_filter=2)")) == [("backoff_filter", "backoff_factor")]


@pytest.mark.parametrize(
    "files",
    [
        python("path, count", "Args:\n    path: Where."),
        python("path, **options", "Args:\n    path: Where.\n    amount: How many."),
        python("self", "Args:\n    amount: How many.", "@property\n"),
        python("path", "Args:\n    path: Where.\n    amount: How many.", "@with_amount\n"),
        python("path", "Args:\n    path: One of:\n        near: Here.\n\nReturns:\n    size: How large."),
        python("path", "Parameters\n----------\npath : str\n\nReturns\n-------\nsize : int"),
        python("path", ":param path: a :class:`Path` to read."),
        {"a.pyx": 'def work(double[:, ::1] image):\n    """Works.\n\n    Args:\n        picture: It.\n    """'},
        {"a.h": "/** @param amount How many. */\nvoid work(int);"},
        {"a.h": "/** @param amount How many. */\nvoid work(int /*amount*/);"},
        {"a.h": "/** @param amount How many. */\nvoid work();\nvoid work(int amount);"},
        {"a.h": "/** @param the number to add */\nvoid work(int count);"},
        {"a.js": "/** @param options Them.\n @param options.size How large. */\nfunction work({size}) {}"},
        {"a.js": "/** @callback Done\n @param error Why. */\nfunction work(done) {}"},
        {"a.ts": "/** @param rest Them. */\nexport function work(): void\nexport function work(...rest) {}"},
        {"A.java": "class A {\n/** Fills {@param cache} too. */\nvoid work(int count) {}\n}"},
    ],
)
def test_what_the_signature_may_take_is_left_alone(fixes, files):
    assert fixes(files) == []


@pytest.mark.parametrize(
    ("signature", "docstring", "wanted"),
    [
        ("a: bool", "Args:\n    a (str, optional): It.", [("str", "bool")]),
        ("a: Optional[int] = None", "Parameters\n----------\na : list\n    It.", [("list", "int")]),
        ("a: int", ":param a: It.\n:type a: `str`", [("str", "int")]),
        ("a=0.5", "Args:\n    a: It. Defaults to 0.25.", [("0.25", "0.5")]),
        ("a=False", "Args:\n    a: It. (default: :obj:`True`)", [("True", "False")]),
        ("a='mean'", 'Parameters\n----------\na : str, default "sum"\n    It.', [('"sum"', '"mean"')]),
        ("a: str = False", "Args:\n    a (bool): It.", []),
        ("a: float", "Args:\n    a (int): It.", []),
        ("a: Sequence[int]", "Args:\n    a (list): It.", []),
        ("a: Size", "Args:\n    a (int): It.", []),
        ("a: int | str", "Args:\n    a (str): It.", []),
        ("a=1e-3", "Args:\n    a: It. Defaults to 0.001.", []),
        ("a=None", "Args:\n    a: It. Defaults to 3.", []),
        ("a=60000", "Args:\n    a: It. Defaults to 60 seconds.", []),
        ("a=0", "Args:\n    a: It. Defaults to 2 * n.", []),
    ],
)
def test_types_and_defaults_are_compared_by_meaning(fixes, signature, docstring, wanted):
    assert fixes(python(signature, docstring)) == wanted


def test_jsdoc_types_and_defaults_are_compared_too(fixes):
    code = "/**\n * @param {string} a It.\n * @param [b=3] It.\n */\nfunction work(a: boolean, b = 4) {}"
    assert fixes({"a.ts": code}) == [("string", "boolean"), ("3", "4")]
