"""Which files hold this repository's own prose."""

import re
from functools import lru_cache
from typing import Literal

from docsreview.engine.readers import suffix_of
from docsreview.engine.regexes import regex

Role = Literal["own", "test", "names"]
"""`test`: most of its strings are data. `names`: it only tells which names are real."""

_UNREAD_SUFFIXES = frozenset(
    """png jpg jpeg gif webp avif ico icns bmp tif tiff svg psd eps pdf mp3 mp4 mov webm ogg wav flac avi
    woff woff2 ttf otf eot zip gz tgz bz2 xz zst 7z tar jar war whl class o a so dll dylib exe bin wasm pyc
    npy npz pt pth pkl onnx h5 nc parquet arrow db sqlite doc docx xls xlsx ppt pptx
    map lock sum pem crt key der p12 jks po pot mo""".split()  # noqa: SIM905
)
_UNREAD_NAMES = ("package-lock.json", "pnpm-lock.yaml", "npm-shrinkwrap.json", ".min.js", ".min.css")
_FOREIGN_FOLDER = regex(
    r"""(?:^|/)(?:
          _*vendor(?:ed|s)? | (?:third|3rd)[-_]?party | node_modules | bower_components | site-packages | \.?venv
        | godeps | deps | extern | \.yarn | _?generated | __generated__ | _build | _site | dist
        | test[-_]?data | _*(?:test[-_]?)?fixtures?_* | __snapshots__ | snapshots | goldens? | corpus | cassettes
        | (?:tests?|specs?|__tests__)/(?:.*/)?
          (?:data|resources|assets|files|samples?|inputs?|outputs?|expected|baselines?)
        | locales? | translations? | licen[cs]es
    )/""",
    re.VERBOSE,
)
_FOREIGN_FILE = regex(
    r"""(?:
          (?:licen[cs]e|copying|notice|patents|authors|contributors|thanks|credits|third[-_]party[-_]?(?:notice|licen)\w*)(?:[-_.][^/]*)?
            (?<!\.py)(?<!\.go)(?<!\.js)(?<!\.ts)(?<!\.rs)
        | zz_generated[^/]* | versioneer\.py | gradlew | mvnw | config\.guess | config\.sub | ltmain\.sh
        | [^/]*(?:\.pb|\.pb\.gw|_pb2|_pb2_grpc|[._]generated|\.designer|\.bundle)\.\w+
    )""",
    re.VERBOSE,
)
_TEST_FOLDER = regex(r"(?:^|/)(?:_*tests?_*|e2e)/")
_RUBY_SPEC = regex(r"(?:^|/)specs?/.*\.rb")
_TEST_FILE = regex(r"^test_|[-_.](?:tests?|spec|unittest)\.\w+$|^conftest\.py$")
_GENERATED_HEADER = regex(
    r"""@generated\b
    | \bdo[ ]not[ ](?:edit|modify)(?:[ ]this[ ]file|[ ]by[ ]hand|[ ]manually|[ ]directly|[ ]?[.!\n-])
    | \bthis[ ](?:file|code|page|document|module)[ ](?:is|was|has[ ]been)[ ](?:auto(?:matically)?[- ]?)?generated\b
    # At the margin and with a capital, so that it is not the middle of a sentence.
    | ^[ ]?(?:[^\w\s]++[ ]?){1,3}+(?-i:(?=[A-Z]))(?:code[ ])?
        (?:auto(?:matically)?[- ]?generated|generated[ ](?:by|from|automatically))\b(?!:)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MINIFIED_LINE_LENGTH = 300
_HEADER_LENGTH = 1500
_END_OF_HEADER = regex(r"\n(?:def|class|func|fn|pub|public|import|from|use|##) ")
# Tools that write one part of a page, such as its table of contents, say so in the same words.
_GENERATED_PART = regex(r"doctoc|\btoc\b|table of contents|<!-- *(?:start|begin)")


@lru_cache(maxsize=256)
def _role_of_folder(folder: str) -> Role:
    return "names" if _FOREIGN_FOLDER.search(folder) else "test" if _TEST_FOLDER.search(folder) else "own"


def role_of(path: str) -> Role | None:
    """None for a file that is not worth reading."""
    path = path.lower()
    if suffix_of(path) in _UNREAD_SUFFIXES or path.endswith(_UNREAD_NAMES):
        return None
    folder, _, name = path.rpartition("/")
    if (role := _role_of_folder(f"{folder}/")) == "names" or _FOREIGN_FILE.fullmatch(name):
        return "names"
    is_ruby_spec = ".rb" in path and _RUBY_SPEC.search(path)
    return "test" if is_ruby_spec or (("test" in name or "spec" in name) and _TEST_FILE.search(name)) else role


def is_generated(path: str, text: str) -> bool:
    if path.endswith((".js", ".mjs", ".cjs")) and len(text) > _MINIFIED_LINE_LENGTH * (text.count("\n") + 1):
        return True
    header = text[:_HEADER_LENGTH].lower()
    if not any(hint in header for hint in ("generated", "do not edit", "do not modify")):
        return False
    # The notice stands in the file's opening comment, not in a docstring further down.
    opening = _END_OF_HEADER.split(text[:_HEADER_LENGTH], maxsplit=1)[0]
    return bool(_GENERATED_HEADER.search(opening)) and not _GENERATED_PART.search(header, 0, len(opening))
