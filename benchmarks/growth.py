"""How the time and memory of `docsreview check` grow with ten times the work.

    python benchmarks/growth.py [--scale 0.1] [CHECKOUT...]

Without a checkout it grows one file in several ways. With one, it checks ten copies that differ in names and words.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from string import ascii_lowercase

from measuring import CHECK, SETTLING_SECONDS, Cost, cost_of, findings_in, phrase

from docsreview.engine.english.lexicon import everyday_words, is_english

TOKEN = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)")
PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")
CONSONANTS = "bcdfghklmnprstvw"


def heading(n: int) -> str:
    return f"## The {' '.join(phrase(n))}\n\n"


def anchor(n: int) -> str:
    return f"#the-{'-'.join(phrase(n))}"


def name(n: int) -> str:
    return "_".join(phrase(n))


@cache
def long_words() -> list[str]:
    words = [word for initial in ascii_lowercase for size in range(7, 15) for word in everyday_words(initial, size)]
    return random.Random(0).sample(words, len(words))


def word(n: int) -> str:
    return long_words()[n % len(long_words())]


def slip(n: int) -> str:
    right = word(n)
    return right[:3] + right[4] + right[3] + right[5:]


# Each with the file's name, the smaller count, and the text of its nth item.
SHAPES: dict[str, tuple[str, int, Callable[[int], str]]] = {
    "Links": ("a.md", 5000, lambda n: f"See [the {phrase(n)[0]}](a.md?{name(n)}) or <https://example.org/{n}>.\n"),
    "Links on one line": ("a.md", 5000, lambda n: f"See [the {phrase(n)[0]}](a.md?{name(n)}). "),
    "Headings, each with a link": ("a.md", 5000, lambda n: f"{heading(n)}See [this]({anchor(n // 2)}).\n\n"),
    "The same heading": ("a.md", 5000, lambda n: f"## Usage\n\nSee [this](#usage{f'-{n}' * (n > 0)}).\n\n"),
    "Sections in reStructuredText": ("a.rst", 5000, lambda n: f"{name(n)}\n{'=' * 40}\n\nSee `{name(n // 2)}`_.\n\n"),
    "Broken anchors": ("a.md", 900, lambda n: f"{heading(n)}See [this]({anchor(n)}s).\n\n"),
    "Broken paths": ("a.md", 900, lambda n: f"See [this]({name(n)}.md).\n"),
    "Undefined references": ("a.md", 900, lambda n: f"See [this one][{name(n)}s].\n\n[{name(n)}]: a.md\n\n"),
    "Typos": ("a.md", 900, lambda n: f"Keep the {' and the '.join(phrase(n))} seperate.\n"),
    "Different typos": ("a.py", 900, lambda n: f"# We should use the {slip(n)} here, and not there.\nx = {n}\n"),
    "Different wrong names": (
        "a.py",
        450,
        lambda n: f'def get_{word(n)}_now():\n    """Like `get_{slip(n)}_now()`, but later."""\n\n\n',
    ),
    "Wrong parameters": (
        "a.py",
        900,
        lambda n: f'def {name(n)}(size):\n    """Fills it.\n\n    Args:\n        sise: In cups.\n    """\n\n\n',
    ),
}


def row(title: str, small: Cost, large: Cost, idle: Cost) -> str:
    """Starting costs the same at any size, which flatters a ratio, so the last columns take it off first."""
    found = " → ".join(f"{len(findings_in(each)):,}" for each in (small, large))
    ratios = [large.seconds / small.seconds, large.megabytes / small.megabytes]
    ratios.append((large.cpu_seconds - idle.cpu_seconds) / max(0.01, small.cpu_seconds - idle.cpu_seconds))
    return f"| {title} | {found} | {small} | {large} | {' | '.join(f'{ratio:.1f}' for ratio in ratios)} |"


def quickest(folder: Path, rounds: int) -> Cost:
    return min(cost_of(*CHECK, "--no-cache", folder) for _ in range(rounds))


def grow_files(scratch: Path, scale: float, idle: Cost) -> Iterator[str]:
    for title, (file_name, count, item) in SHAPES.items():
        count, costs = int(count * scale), []
        for items, rounds in ((count, 3), (10 * count, 2)):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            (folder / file_name).write_text("".join(map(item, range(items))))
            costs.append(quickest(folder, rounds))
        yield row(f"{title}: {count:,}", *costs, idle)


def renaming(tokens: set[str], seed: int) -> dict[str, str]:
    """The words within names trade places, and jargon gets other consonants. English and its length stay."""
    chance, by_length = random.Random(seed), defaultdict(list)
    names = set(filter(COMPOUND.search, tokens))
    for part in sorted({part.lower() for each in names for part in PART.findall(each)}):
        by_length[len(part), is_english(part)].append(part)
    swaps = {a: b for alike in by_length.values() for a, b in zip(alike, chance.sample(alike, len(alike)), strict=True)}
    letters = str.maketrans(CONSONANTS, "".join(chance.sample(CONSONANTS, len(CONSONANTS))))

    def swapped(part: re.Match[str]) -> str:
        new = swaps[part[0].lower()]
        return new.upper() if part[0].isupper() else new.title() if part[0].istitle() else new

    jargon = (each for each in tokens - names if len(each) > 5 and each.isalpha() and not is_english(each.lower()))
    return {each: each.translate(letters) for each in jargon} | {each: PART.sub(swapped, each) for each in names}


def write_copies(checkout: Path, one: Path, ten: Path) -> None:
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=checkout).decode().split("\0")
    paths = [path for path in listed if (checkout / path).is_file() and not (checkout / path).is_symlink()]

    def pieces(path: str) -> list[str]:
        return TOKEN.split(f"{path}\0" + (checkout / path).read_bytes().decode("latin-1"))

    files_with = Counter(token for path in paths for token in set(pieces(path)[1::2]))
    # What many files have is the language's own, such as a keyword. Typos stay too, so that each copy has as many.
    kept = {token for token, count in files_with.items() if count > len(paths) / 50}
    kept |= {each["text"] for each in findings_in(quickest(checkout, 1)) if each["kind"] == "typo"}
    copies = [(one / "0", {}), (ten / "0", {})]
    copies += [(ten / str(seed), renaming(files_with.keys() - kept, seed)) for seed in range(1, 10)]
    for parts in map(pieces, paths):
        tokens = parts[1::2]
        for folder, new in copies:
            parts[1::2] = map(new.get, tokens, tokens)
            path, _, text = "".join(parts).partition("\0")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode("latin-1"))


def grow_checkout(scratch: Path, checkout: Path, idle: Cost) -> Iterator[str]:
    folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in range(2)]
    write_copies(checkout, *folders)
    time.sleep(SETTLING_SECONDS)
    yield row(f"{checkout.name}, first check", *(cost_of(*CHECK, folder) for folder in folders), idle)
    for folder in folders:
        for path in sorted(folder.glob("0/**/*.md"))[:10]:
            path.write_bytes(path.read_bytes() + b"\nKeep them seperate.\n")
    yield row(f"{checkout.name}, recheck", *(cost_of(*CHECK, folder) for folder in folders), idle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", nargs="*", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="of the single files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        (scratch / "idle").mkdir()
        (scratch / "idle/a.md").write_text("Nothing is [wrong](a.md) here.\n")
        idle = quickest(scratch / "idle", 4)
        print("| Input | Findings | Once | Ten times | Time | Memory | CPU time after start-up |\n" + "|---" * 7 + "|")
        rows = chain.from_iterable(grow_checkout(scratch, each, idle) for each in options.checkouts)
        for line in rows if options.checkouts else grow_files(scratch, options.scale, idle):
            print(line, flush=True)


if __name__ == "__main__":
    main()
