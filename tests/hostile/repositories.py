"""Repositories that no sensible project has. Each file with TYPO in it must still give its finding."""

import json
import os
import subprocess

TYPO = "Keep them seperate.\n"
SECRET = "A seperate secret, from outside the tree.\n"
SCRIPT = '<script>alert("x")</script><img src=x onerror=alert(1)>'
DEEP = 10_000
ODD_BRANCHES = ["--upload-pack=x", "<b>x</b>&'\"#%41", os.fsdecode(b"caf\xe9")]
ODD_NAMES = [
    "-rf.md",
    "--output=x.md",
    "two\nlines.md",
    "tab\tand\rreturn.md",
    " \"quoted\" \\ 'twice' .md",
    "<img src=x onerror=alert(1)>.md",
    "=1+1 [a](b) `c` @guest #1 %41 {{x}} $(id) *?.md",
    ":(top)magic.md",
    "\x1b[2J\u202eodd.md",
    os.fsdecode(b"caf\xe9/\xff.md"),
    os.fsdecode(b"caf\xe9/\xfe.md"),
    "caf\u00e9.md",
    "cafe\u0301.md",
    "n" * 250 + ".md",
    "d/" * 1050 + "deep.md",
]


def git(checkout, *arguments, stdin=""):
    """For bytes that are not text, and for what only plumbing can make."""
    command = ["git", "-C", checkout.folder, *arguments]
    done = subprocess.run(command, input=os.fsencode(stdin), capture_output=True, check=True)
    return os.fsdecode(done.stdout).removesuffix("\n")


def with_odd_files(checkout):
    """Returns the folder outside the tree that its links lead to."""
    outside = checkout.folder.parent / "outside"
    outside.mkdir()
    (outside / "secret.md").write_text(SECRET)
    os.mkfifo(outside / "pipe")
    links = {"absolute.md": outside / "secret.md", "relative.md": "../outside/secret.md", "folder": outside}
    links |= {"loop.md": "loop.md", "dangling.md": "nowhere", "parent": "..", "pipe.md": outside / "pipe"}
    links |= dict.fromkeys(["pyproject.toml", "mkdocs.yml", "spelling_wordlist.txt"], outside / "pipe")
    for name, target in links.items():
        (checkout.folder / name).symlink_to(target)
    subprocess.run(["mkdir", "-p", checkout.folder / "module", (checkout.folder / ODD_NAMES[-1]).parent], check=True)
    checkout.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    checkout.commit(
        {
            **dict.fromkeys(ODD_NAMES, TYPO),
            ".gitmodules": '[submodule "module"]\n\tpath = module\n\turl = ../outside\n',
            "README.md": "[a](absolute.md#a) [b](folder/secret.md#b) [c](module/c.md) [d](loop.md#L1)\n"
            "[e](caf%E9/%FF.md)\n",
            "script.md": f"# Run `{SCRIPT}` now\n\n## {SCRIPT}\n\n{TYPO.strip()} {SCRIPT}\n"
            f"[{SCRIPT}](#run-scriptalertxscriptimg-srcx-onerroralert1-noww) [x](javascript:alert(1))\n",
        }
    )
    return outside


def _aliases(first, each):
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} {each.replace('*', f'*a{n}')}\n" for n in range(40))


_LAUGHS = _aliases("[x]", "[*, *, *, *, *]")
_BRACKETS = "[" * DEEP + "]" * DEEP
_STARRED = "a" * 60
NESTED = {
    "quotes.md": ">" * DEEP + TYPO,
    "list.md": "- " * DEEP + TYPO,
    "brackets.md": f"{_BRACKETS}\n\n{'[a](' * DEEP}{')' * DEEP}\n\n{TYPO}",
    "stress.md": f"{'*a ' * DEEP}{'a* ' * DEEP}\n\n{TYPO}",
    "tags.mdx": f"{'<div>' * DEEP}{'</div>' * DEEP}\n\n{TYPO}",
    "notes.rst": TYPO + "".join(f"\n{' ' * n}.. note::\n" for n in range(1000)),
    "calls.py": f'def f(a):\n    """{TYPO}\n    Args:\n        a: One.\n    """\n    return {"(" * DEEP}{")" * DEEP}\n',
    "Blocks.java": f"/** {TYPO} {{@link Blocks}} */ class Blocks {'{' * DEEP}{'}' * DEEP}",
    "templates.ts": f"// {TYPO}x = {'`${' * DEEP}{'}`' * DEEP}",
    "lists.yml": f"# {TYPO}a: {_BRACKETS}",
    f"{'a/' * 40}{_STARRED}.md": f"[a]({_STARRED}x)\n{TYPO}",
}
BLOW_UPS = {
    **NESTED,
    "nested.ipynb": _BRACKETS,
    "cspell.json": _BRACKETS,
    ".cspell.json": '"' + '\\"' * 200_000,
    "cspell.yaml": "[" * 100_000 + "]" * 100_000,
    ".cspell.yaml": _LAUGHS + "words: *a40",
    ".cspell.yml": _aliases("{k: 1}", "{<<: [*, *]}"),
    "cspell.yml": "&a [*a]",
    ".pre-commit-config.yaml": _LAUGHS + "repos: [{hooks: [{id: codespell, args: *a40}]}]",
    "mkdocs.yml": _LAUGHS + "nav: *a40",
    "typos.toml": f"a = {_BRACKETS}",
    "_typos.toml": "a." * 200_000 + "a = 1",
    ".codespellrc": f"[codespell]\nskip = {'*a' * 30}b\na{' ' * 500_000}b\n" + "=\n" * 200_000,
    ".gitignore": "".join(f"*build{n}*/**/x\n" for n in range(3000)) + "[z-a]\n!\n\\\n",
    ".docsreview.toml": "\n".join(
        f"{key} = {json.dumps(['*a' * 30 + 'b', '**/a/' * 30 + 'b'])}" for key in ("exclude", "include", "ignore-urls")
    ),
}


STALLS_GIT = f"{'*a' * 30}b linguist-generated\n"


def with_attributes_that_stall_git(checkout):
    """git's own matcher takes years over this pattern, so it goes straight into a commit."""
    entries = [row.replace("\t", " ").split() for row in checkout.git("ls-tree", "HEAD").splitlines()]
    entries = [(mode.lstrip("0"), name, target) for mode, _, target, name in entries]
    entries.append(("100644", ".gitattributes", blob_of(checkout, STALLS_GIT)))
    commit_tree(checkout, sorted(entries, key=lambda entry: entry[1] + "/" * (entry[0] == "40000")))


def tree_of(checkout, entries):
    """git's own checks are passed over. Each entry is a mode, a name and an object's id."""
    raw = b"".join(f"{mode} {name}\0".encode() + bytes.fromhex(target) for mode, name, target in entries)
    return git(checkout, "hash-object", "-w", "--literally", "-t", "tree", "--stdin", stdin=os.fsdecode(raw))


def commit_tree(checkout, entries):
    commit = checkout.git("commit-tree", "-m", "Change", tree_of(checkout, entries)).strip()
    checkout.git("update-ref", "refs/heads/main", commit)


def blob_of(checkout, text):
    return git(checkout, "hash-object", "-w", "--stdin", stdin=text)


def with_a_tree_bomb(checkout):
    """Ten objects that unfold to ten billion files."""
    entries = [("100644", f"{n}.md", blob_of(checkout, TYPO)) for n in range(10)]
    for _ in range(9):
        tree = tree_of(checkout, entries)
        entries = [("40000", f"{n}{'x' * 40}", tree) for n in range(10)]
    commit_tree(checkout, entries)


def with_deep_folders(checkout):
    """No file system holds such a path, so only a commit can."""
    files = "".join(f"M 100644 inline {path}\ndata {len(TYPO)}\n{TYPO}" for path in ("a.md", "d/" * DEEP + "b.md"))
    header = "commit refs/heads/main\ncommitter Example <dev@example.com> 0 +0000\ndata 0\n"
    git(checkout, "fast-import", "--quiet", stdin=header + files)


def with_paths_that_climb(checkout):
    page = ("100644", "a.md", blob_of(checkout, TYPO))
    commit_tree(checkout, [*(("40000", name, tree_of(checkout, [page])) for name in ("..", ".git")), page])
