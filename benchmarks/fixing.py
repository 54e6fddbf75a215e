"""Runs `check --fix` twice on a copy of each checkout, and judges the changed files with other people's parsers.

    pip install tree-sitter tree-sitter-{bash,cpp,go,java,javascript,python,rust,toml,typescript,yaml}
    python benchmarks/fixing.py [--patches FOLDER] CHECKOUT...

A file counts as broken when its structure differs after the fixes: the kinds of all its syntax nodes, in order.
"""

import argparse
import filecmp
import functools
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docutils.core
import tree_sitter
from markdown_it import MarkdownIt

COMMAND = Path(sys.executable).with_name("docsreview")
GRAMMARS = {
    "bash": "sh bash",
    "cpp": "c h cc cpp hpp cu cuh",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "python": "py pyi",
    "rust": "rs",
    "toml": "toml",
    "typescript": "ts tsx mts",
    "yaml": "yml yaml",
}


@functools.cache
def parser_for(suffix):
    for name, suffixes in GRAMMARS.items():
        if suffix in suffixes.split():
            module = importlib.import_module(f"tree_sitter_{name}")
            grammar = getattr(module, "language", None) or getattr(module, "language_tsx")  # noqa: B009
            return tree_sitter.Parser(tree_sitter.Language(grammar()))
    return None


def structure(path, data):
    """None where no parser is at hand."""
    suffix, text = path.rpartition(".")[2], data.decode(errors="replace")
    if parser := parser_for(suffix):
        return str(parser.parse(data).root_node)
    if suffix in ("md", "mdx"):
        return [token.type for token in MarkdownIt("commonmark").enable("table").parse(text)]
    if suffix == "ipynb":
        return json.loads(text, object_pairs_hook=lambda pairs: [each for each in pairs if each[0] != "source"])
    if suffix == "rst":
        settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "raw_enabled": False}
        nodes = docutils.core.publish_doctree(text, settings_overrides=settings).findall()
        # A mended reference turns an error into a link, so only blocks and their faults are compared.
        blocks = ("section", "title", "table", "entry", "paragraph", "literal_block", "list_item", "system_message")
        return [node.tagname for node in nodes if node.tagname in blocks]
    return None


def run(*command):
    return subprocess.run(command, capture_output=True)


def changed_files(checkout, copy):
    paths = os.fsdecode(run("git", "-C", copy, "ls-files", "-z").stdout).split("\0")[:-1]
    pairs = ((path, checkout / path, copy / path) for path in paths)
    return {path: new.read_bytes() for path, old, new in pairs if old.is_file() and not filecmp.cmp(old, new)}


def judge(checkout, copy, patches):
    run("cp", "-a", checkout, copy).check_returncode()
    started = time.monotonic()
    first = run(COMMAND, "check", copy, "--offline", "--fix", "--format=json")
    seconds = time.monotonic() - started
    assert first.returncode in (0, 1), first.stderr.decode()
    paths = changed_files(checkout, copy)
    run(COMMAND, "check", copy, "--offline", "--fix")
    filecmp.clear_cache()
    is_settled = changed_files(checkout, copy) == paths
    judged = {
        path: before == structure(path, data)
        for path, data in paths.items()
        if (before := structure(path, (checkout / path).read_bytes())) is not None
    }
    notes = first.stderr.decode().splitlines()
    left_out = [line for line in notes if line.startswith("Left out")]
    fixes = re.match(r"Fixed (\d+)", notes[-1])[1]
    broken = [path for path, is_whole in judged.items() if not is_whole]
    print(
        f"{checkout.name}: {fixes} fixes in {len(paths)} files, {len(judged)} parsed, {len(broken)} broken, "
        f"{len(left_out)} left out, second run {'unchanged' if is_settled else 'CHANGED'}, {seconds:.1f} s"
    )
    print("".join(f"    {line}\n" for line in (*broken, *left_out)), end="", flush=True)
    if patches:
        patch = b"".join(run("diff", "-U0", checkout / path, copy / path).stdout for path in paths)
        (patches / f"{checkout.name}.patch").write_bytes(patch)
    return is_settled and not broken


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--patches", type=Path, help="a folder to keep each checkout's diff in")
    parser.add_argument("checkouts", type=Path, nargs="+")
    options = parser.parse_args()
    passed = []
    for checkout in options.checkouts:
        with tempfile.TemporaryDirectory() as folder:
            passed.append(judge(checkout.resolve(), Path(folder, "copy"), options.patches))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
