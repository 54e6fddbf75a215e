"""The fast readers of declarations agree with real parsers, on declarations put together at random."""

import ast
import random

import pytest
import tree_sitter
import tree_sitter_cpp
import tree_sitter_go
import tree_sitter_java
import tree_sitter_rust
import tree_sitter_typescript

from docsreview.engine.documents import Document
from docsreview.engine.names.languages import source_of

SEEDS = range(120)
NAMES = ["count", "max_size", "onDone", "x", "value2", "target"]


def declarations(path, text):
    reading, syntax = source_of(Document(path, text, "own"))
    return list(filter(None, (syntax.declaration_beside(reading, index) for index in reading.places)))


def listed(chance, forms, gaps=(", ", ",\n    ")):
    """Each form has NAME in place of the parameter's name."""
    names = chance.sample(NAMES, chance.randrange(5))
    return chance.choice(gaps).join(chance.choice(forms).replace("NAME", name) for name in names)


def nodes(node, *kinds):
    return [node] if node.type in kinds else [found for child in node.children for found in nodes(child, *kinds)]


def parsed(grammar, text, *kinds):
    root = tree_sitter.Parser(tree_sitter.Language(grammar)).parse(text.encode()).root_node
    assert not root.has_error, text
    return nodes(root, *kinds)[0]


def field(node, name):
    return node.child_by_field_name(name)


def assert_read_as(path, text, name, parameters):
    (declaration,) = declarations(path, text)
    assert declaration.name == name.text.decode(), text
    assert [each.name for each in declaration.parameters or ()] == [each.text.decode() for each in parameters], text


def test_python_signatures_are_read_as_ast_reads_them():
    forms = ["NAME=None", "NAME: dict[str, int] = {'a': 1, 'b': 2}", 'NAME: str = "a, b) = c"', "NAME=(1, 2)"]
    forms += ["NAME: Annotated[int, Field(ge=1)] = 3", "NAME=lambda: 0", 'NAME: "Grid" = -1.5']
    for chance in map(random.Random, SEEDS):
        items = [listed(chance, forms, (", ", ",  # a note, (open\n    ")), chance.choice(["", "*rest", "**more"])]
        text = (
            chance.choice(["", "import os\n\n\n", 'def other():\n    """Other."""\n\n\n'])
            + chance.choice(["", "@staticmethod\n", "@retry(times=2)\n"])
            + f"{chance.choice(['def', 'async def'])} work({', '.join(filter(None, items))})"
            + chance.choice([":", " -> list[int]:", ":  # noqa"])
            + f'\n    {chance.choice(["", "r"])}"""Works."""\n'
        )
        arguments = ast.parse(text).body[-1].args
        parameters = declarations("a.py", text)[-1].parameters
        wanted = [*arguments.args, *filter(None, [arguments.vararg, arguments.kwarg])]
        assert [each.name for each in parameters] == [each.arg for each in wanted], text
        written = [ast.get_source_segment(text, each.annotation) if each.annotation else "" for each in wanted]
        assert [each.annotation for each in parameters] == written, text
        defaults = [ast.get_source_segment(text, each) for each in arguments.defaults]
        assert [each.default for each in parameters if each.default] == defaults, text


def test_cpp_signatures_are_read_as_tree_sitter_reads_them():
    forms = ["int NAME", "const std::map<int, Foo<A, B>> &NAME", "char *NAME[]", "void (*NAME)(int a, int b)"]
    forms += ["std::function<void(int, int)> NAME", "unsigned long NAME = f(1, 2)", 'const char* NAME = "a,b"']
    for chance in map(random.Random, SEEDS):
        text = (
            "/** Works. */\n"
            + chance.choice(["", "template <typename T, int n = 2>\n", "[[nodiscard]] ", "static inline "])
            + chance.choice(["void ", "std::pair<int, int> ", "const Foo *"])
            + f"work({listed(chance, forms)})"
            + chance.choice([";", " {}", " noexcept { return g(1); }"])
        )
        function = parsed(tree_sitter_cpp.language(), text, "function_declarator")
        named = [field(each, "declarator") for each in field(function, "parameters").named_children]
        assert_read_as("a.h", text, field(function, "declarator"), [nodes(each, "identifier")[0] for each in named])


def test_java_signatures_are_read_as_tree_sitter_reads_them():
    forms = ["final int NAME", "Map<String, List<? extends T>> NAME", '@Named("a, b") String NAME', "byte[] NAME"]
    for chance in map(random.Random, SEEDS):
        text = (
            "abstract class A {\n/** Works. */\n"
            + chance.choice(["", "@Override\n", '@SuppressWarnings({"a", "b"})\n'])
            + chance.choice(["public void ", "static <T extends Comparable<T>> List<T> ", "int[] "])
            + f"work({listed(chance, forms)})"
            + chance.choice([";", " throws IOException {}"])
            + "\n}"
        )
        method = parsed(tree_sitter_java.language(), text, "method_declaration")
        names = [field(each, "name") for each in field(method, "parameters").named_children]
        assert_read_as("A.java", text, field(method, "name"), names)


def test_typescript_signatures_are_read_as_tree_sitter_reads_them():
    forms = ["NAME", "NAME?: Map<string, number>", "NAME: (a: A, b: B) => void", "NAME = {a: 1, b: 2}", "NAME = 'a,b'"]
    shapes = [
        "export async function work<T>(%s): Promise<T> {}",
        "const work = (%s) => 1",
        "let work = function(%s) {}",
    ]
    for chance in map(random.Random, SEEDS):
        text = "/** Works. */\n" + chance.choice(shapes) % listed(chance, forms)
        grammar = tree_sitter_typescript.language_typescript()
        names = [field(each, "pattern") for each in parsed(grammar, text, "formal_parameters").named_children]
        assert_read_as("a.ts", text, parsed(grammar, text, "identifier"), names)


def test_rust_signatures_are_read_as_tree_sitter_reads_them():
    forms = ["NAME: u8", "mut NAME: HashMap<K, Vec<V>>", "NAME: &'a str", "NAME: impl Fn(A, B) -> C", "NAME: (u8, u8)"]
    for chance in map(random.Random, SEEDS):
        text = (
            "/// Works.\n"
            + chance.choice(["", "#[inline]\n", '#[cfg(all(unix, feature = "a"))]\n'])
            + chance.choice(["fn work", "pub(crate) async fn work<'a, K: Into<u8>>", "pub const unsafe fn work"])
            + f"({chance.choice(['', '&mut self, '])}{listed(chance, forms)}) -> u8 {{ 1 }}"
        )
        function = parsed(tree_sitter_rust.language(), text, "function_item")
        names = [field(each, "pattern") for each in nodes(field(function, "parameters"), "parameter")]
        assert_read_as("a.rs", text, field(function, "name"), names)


@pytest.mark.parametrize(
    "code",
    [
        "func Work(a, b int) error { return nil }",
        "func (q *Queue[T]) Work(f func(int) bool) {\n}",
        "func Work[T any](\n\ta T,\n) {\n}",
        "type Work struct {\n\ta int\n}",
        "const Work = 3",
    ],
)
def test_go_names_are_read_as_tree_sitter_reads_them(code):
    text = f"package a\n\n// Works.\n{code}\n"
    kinds = "function_declaration", "method_declaration", "type_spec", "const_spec"
    assert_read_as("a.go", text, field(parsed(tree_sitter_go.language(), text, *kinds), "name"), [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.cc", "/** Works. */\n\nvoid work(int a);"),
        ("a.cc", "int a; /** Trails. */\nvoid work(int a);"),
        ("a.cc", "void f() {\n  // Works.\n  if (ready) {}\n}"),
        ("a.go", 'package a\n\ntype A struct {\n\tHost string `json:"host"` // Trails.\n\tPort int\n}'),
        ("a.js", "// Works.\nwork(a, b);"),
        ("A.java", "enum A {\n  /** Works. */\n  WORK(1, 2);\n}"),
        ("a.go", "package a\n\nfunc f() {\n\t// Works.\n\twork(a)\n}"),
    ],
)
def test_a_comment_beside_no_declaration_documents_nothing(path, text):
    assert declarations(path, text) == []
