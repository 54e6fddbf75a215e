"""The list of known misspellings that the `typos` program carries."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence

from docsreview.engine.cache import Cache
from docsreview.engine.findings import CheckError


def _program() -> str:
    if os.path.exists(beside_python := os.path.join(os.path.dirname(sys.executable), "typos")):
        return beside_python

    import sysconfig

    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    installed = (os.path.join(sysconfig.get_path("scripts", scheme), "typos") for scheme in schemes)
    return next(filter(os.path.exists, installed), "typos")


def _ask_the_program(words: Sequence[str]) -> dict[str, list[str]]:
    command = [_program(), "-", "--isolated", "--format", "json"]
    try:
        done = subprocess.run(command, input="\n".join(words).encode(), capture_output=True, cwd=os.sep, check=False)
    except OSError as error:
        raise CheckError(f"The typos program cannot run ({error.strerror}). Run: pip install typos") from None
    if done.returncode not in (0, 2):
        raise CheckError(f"The typos program failed: {done.stderr.decode(errors='replace').strip()}")
    hits = (hit for hit in map(json.loads, done.stdout.splitlines()) if hit["type"] == "typo")
    return {hit["typo"]: hit["corrections"] for hit in hits if hit["corrections"]}


def known_corrections(words: Sequence[str], cache: Cache, use: str) -> dict[str, list[str]]:
    """The corrections of those lower-case words that the list has. No British or American spelling is in it.

    Every answer is kept, since the program is slow to start, and a commit brings few new words.
    """
    known = cache.table(f"corrections of {use}")
    if new := [word for word in words if word not in known]:
        known |= dict.fromkeys(new) | _ask_the_program(new)
    cache.replace(f"corrections of {use}", known, is_changed=bool(new))
    return {word: known[word] for word in words if known[word]}
