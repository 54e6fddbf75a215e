import json

import pytest

from tests.checkouts import Checkout


def page(checkout, text):
    return checkout.write({"README.md": f"# Guide\n\n{text}\n"}).fixes("typo")


@pytest.mark.parametrize(
    ("sentence", "fixes"),
    [
        ("You will recieve a letter.", [("recieve", "receive")]),
        ("Recieve the letter first.", [("Recieve", "Receive")]),
        ("DO NOT RECIEVE THE LETTER.", [("RECIEVE", "RECEIVE")]),
        ("This is the file wich holds the keys.", [("wich", "which")]),
        ("The memory is alloacted by the caller.", [("alloacted", "allocated")]),
        ("Add the name tothe list of users.", [("tothe", "to the")]),
        ("The server doesnt start without it.", [("doesnt", "doesn't")]),
        ("See the example bellow for the details.", [("bellow", "below")]),
        ("It is _neccessary_ to **seperate** them.", [("neccessary", "necessary"), ("seperate", "separate")]),
        ("Ask for the “reciever” role or the reciever's key.", [("reciever", "receiver")]),
        ("The words—seperate as they are—stay.", [("seperate", "separate")]),
        ("```sh\nmake recieve  # recieve the mail\n```", [("recieve", "receive")]),
        ("Add a `<script>` tag, kept seperate.\n\n<script>\nrecieve it\n</script>", [("seperate", "separate")]),
        ("!!! note\n\n    Keep them seperate.", [("seperate", "separate")]),
        ("```{note}\nKeep them seperate.\n```", [("seperate", "separate")]),
    ],
)
def test_a_misspelling_is_found_with_its_fix(checkout, sentence, fixes):
    assert page(checkout, sentence) == fixes


@pytest.mark.parametrize(
    "sentence",
    [
        "The colour and the color of the centre are initialised or initialized.",
        "Run `recieve` or ``seperate`` to start.",
        "Open src/recieve.py, mail.recieve(), --recieve or recieve_mail.",
        "It is at https://example.com/recieve and <a href='recieve'>here</a>.",
        "The digest is aGVsbG8recieved9Kz0= and the commit is 3afe512.",
        "The title is {{ recieve }} or {recieve} or %(recieve)s.",
        'We fixed the typo "recieve" in the guide.',
        "Fix a typo: recieve -> receive",
        "Thanks to Anna Wich and J. Strang for the report.",
        "The unbuffered, subclassable dataloader is mis-configured or pre-empted.",
        "Une adresse et un exemple pour vos projets.",
        "Die Adresse ist nicht mit dem Programm verbunden.",
        "    recieve the mail",
        "It is the correspon-\n-ding part of the pre-\nsentation, or the de-\nvelopement of it.",
        "It stands for the *O*pen *P*rotocol of the project.",
        "- Ada Lovelace\n- Daniel Devine\n- Grace Hopper",
        "Read [the seperate page] first.\n\n[the seperate page]: https://example.com",
    ],
)
def test_what_is_not_a_misspelling_is_left_alone(checkout, sentence):
    assert page(checkout, sentence) == []


def test_the_neighbours_choose_among_corrections(checkout):
    text = "It tells wether the lid is on.\n\nIt is in the wether forecast."
    assert page(checkout, text) == [("wether", "whether"), ("wether", "weather")]


def test_a_slip_in_the_repositorys_own_jargon_is_found_and_the_jargon_is_not(checkout):
    files = {f"docs/{number}.md": "Each memtable is flushed by PostgreSQL in turn.\n" for number in range(9)}
    files["docs/slips.md"] = "Each memtbale is flushed by PostrgeSQL, then the next memtable.\n"
    assert checkout.write(files).fixes() == [("memtbale", "memtable"), ("PostrgeSQL", "PostgreSQL")]


def test_words_that_the_repository_builds_from_its_own_are_not_slips(checkout):
    files = {f"{number}.go": f"// The images are registered.\nvar fs_{number}, image = 1, 2\n" for number in range(9)}
    files["README.md"] = "The imagefs is full, so the images are reregistered and then umounted.\n"
    assert checkout.write(files).fixes("typo") == []


def test_a_term_that_a_page_is_about_is_not_a_typo(checkout):
    assert page(checkout, "The versin of the angle is small.\n\n" * 12) == []


def test_a_name_of_the_same_file_is_not_a_typo(checkout):
    assert checkout.write({"a.py": "# Read from ser when it is open.\nser = 1\n"}).fixes() == []


@pytest.mark.parametrize(
    ("path", "text", "sure"),
    [
        ("a.md", "Keep the two trays seperate.\n", True),
        ("a.md", "It is in the same transactiona attempt.\n", False),
        ("a.md", "# Keep the two trays seperate\n", False),
        ("a.rst", "Keep the trays seperate\n=======================\n", False),
        ("a.py", 'raise ValueError("Keep the two trays seperate.")\n', False),
    ],
)
def test_only_a_fix_without_consequences_is_sure(checkout, path, text, sure):
    (finding,) = checkout.write({path: text}).findings()
    assert (finding.confidence == "sure") == sure


SOURCES = {
    "a.py": '"""Keep them seperate."""\nrecieve = 1  # Keep them seperate.\nprint("Keep them seperate.")\n',
    "a.c": '/* Keep them seperate. */\nchar recieve = \'"\'; // Keep them seperate.\nputs("Keep them seperate.");\n',
    "a.cu": '/** Keep them seperate. */\nint n = 1\'000; // Keep them seperate.\nf(R"(Keep them seperate. )");\n',
    "a.go": "// Keep them seperate.\nvar recieve = '`' /* Keep them seperate. */\nvar b = `Keep them seperate.`\n",
    "a.rs": '//! Keep them seperate.\nfn recieve<\'a>() {} /// Keep them seperate.\nf(r#"Keep them seperate."#);\n',
    "a.java": '/** Keep them seperate. */\nint recieve; // Keep them seperate.\nf("Keep them seperate.");\n',
    "a.js": "// Keep them seperate.\nrecieve = /[\"'/]/; // Keep them seperate.\nf(`Keep ${recieve} seperate now.`);\n",
    "a.tsx": "// Keep them seperate.\nx = <p>Don't</p>; // Keep them seperate.\nf('Keep them seperate.');\n",
    "a.sh": '# Keep them seperate.\necho ${#recieve} # Keep them seperate.\necho "Keep them seperate."\n',
    "a.rb": '# Keep them seperate.\nrecieve = "#{x}" # Keep them seperate.\nputs "Keep them seperate."\n',
    "a.cs": '/// Keep them seperate.\nvar recieve = @"c:\\"; // Keep them seperate.\nF("Keep them seperate.");\n',
    "a.kt": '/** Keep them seperate. */\nval recieve = """\\""" // Keep them seperate.\nf("Keep them seperate.")\n',
    "a.proto": '// Keep them seperate.\nint32 recieve = 1; // Keep them seperate.\noption a = "Keep them seperate.";\n',
    "a.yaml": "# Keep them seperate.\na: don't # Keep them seperate.\nb: '# recieve it' # Keep them seperate.\n",
    "a.toml": '# Keep them seperate.\na = "# recieve it" # Keep them seperate.\nb = 1 # Keep them seperate.\n',
    "script": "#!/bin/sh\n# Keep them seperate.\n# Keep them seperate.\n# Keep them seperate.\n",
    "a.mdx": "Keep them seperate.\nimport {recieve} from './a';\n\n    Keep them seperate, all seperate.\n",
    "a.rst": "Keep them seperate::\n\n    recieve it\n\nSee `a seperate page <b.html>`_, :ref:`recieve` seperate.\n",
    "a.adoc": ":recieve: it\n\nKeep them seperate.\n\n----\nrecieve it\n----\n\n* Keep them seperate, all seperate.\n",
    "docs/a.txt": "Keep them seperate.\n\n>>> recieve it\n\nKeep them seperate, all seperate.\n",
}


@pytest.mark.parametrize("path", SOURCES)
def test_the_prose_of_each_format_is_checked_and_its_code_is_not(checkout, path):
    assert checkout.write({path: SOURCES[path]}).fixes("typo") == [("seperate", "separate")] * 3


@pytest.mark.parametrize(
    "path",
    [
        "vendor/a.md",
        "third_party/b/a.py",
        "tests/fixtures/a.md",
        "pkg/testdata/a.go",
        "api.pb.go",
        "yarn.lock",
        "data.json",
        "words.txt",
        "LICENSE.md",
    ],
)
def test_files_that_are_not_the_repositorys_prose_are_left_alone(checkout, path):
    assert checkout.write({path: "# Keep them seperate.\n// Keep them seperate.\n"}).fixes() == []


def test_a_directives_name_and_its_one_argument_are_not_prose(checkout):
    text = ".. seealso:: Keep them seperate.\n\n.. py:function:: recieve\n"
    assert checkout.write({"a.rst": text}).fixes("typo") == [("seperate", "separate")]


def test_minified_code_is_left_alone(checkout):
    assert checkout.write({"a.js": 'f("keep them seperate now");' * 200}).fixes() == []


def test_a_comment_that_only_mentions_generation_does_not_hide_its_file(checkout):
    text = "// Properties of the tables\n// generated by the writer, kept seperate.\n"
    assert checkout.write({"a.h": text}).fixes() == [("seperate", "separate")]


def test_a_tests_strings_are_data_but_its_comments_and_failures_are_prose(checkout):
    text = '// Keep them seperate.\ncheck("we recieve the mail")\nt.Errorf("an unkown error")\n'
    assert checkout.write({"a_test.go": text}).fixes() == [("seperate", "separate"), ("unkown", "unknown")]


@pytest.mark.parametrize(
    ("path", "text", "fix"),
    [
        ("a.py", "print('The server doesnt start.')\n", "doesn\\'t"),
        ("a.py", 'print("The server doesnt start.")\n', "doesn't"),
        ("a.py", "print(r'The server doesnt start.')\n", None),
        ("a.sh", "echo 'The server doesnt start.'\n", None),
    ],
)
def test_an_apostrophe_stays_valid_in_its_string(checkout, path, text, fix):
    assert checkout.write({path: text}).fixes() == [("doesnt", fix)]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebooks_markdown_cells_are_checked_where_they_stand(checkout, indent):
    cells = [
        {"cell_type": "code", "outputs": [{"text": "recieve it"}], "source": ["recieve(1)"]},
        {"source": ['A "café" is\n', "seperate.\n", "\n", "    recieve it\n"], "cell_type": "markdown"},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    (finding,) = checkout.write({"a.ipynb": text}).findings()
    assert text.split("\n")[finding.line - 1].startswith("seperate", finding.column - 1)


SAVED_FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("name", ["notes.md", "NOTES.MD", "notes.py"])
def test_a_file_gives_the_same_findings_however_it_was_saved(tmp_path, name, form):
    text = "x = 1\n\n# The café and the bar are kept seperate, and so is the\n# the résumé of the owner.\n"
    text = text.replace("# ", "") if name.lower().endswith("md") else text
    clean = Checkout(tmp_path / "clean").write({name: text}).findings()
    assert [finding.rule for finding in clean] == ["misspelling", "doubled-word"]
    assert Checkout(tmp_path / "saved").write({name: SAVED_FORMS[form](text)}).findings() == clean
