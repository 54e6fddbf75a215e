"""Parsing a repository's configuration files, each kept from the input on which its parser blows up.

A file that is past a limit raises ValueError, as one that is not valid does.
"""

import re
from typing import Any

from docsreview.engine.limits import DEEPEST_CONFIGURATION, LARGEST_CONFIGURATION
from docsreview.engine.regexes import regex

_LONG_DOTTED_KEY = regex(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){{0,200}}+"|'[^'\n]{{0,200}}+')[ \t]*+){{{DEEPEST_CONFIGURATION}}}"""
)
_JSON_COMMENT = regex(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TOO_DEEP = "it is nested too deeply"


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    # tomllib takes quadratic time and memory over the parts of a key.
    if text.count(".") >= DEEPEST_CONFIGURATION and _LONG_DOTTED_KEY.search(text):
        raise ValueError(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def parse_ini(text: str) -> Any:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    # It takes quadratic time over a run of spaces, and over lines that have a value but no name.
    parser.read_string(re.sub(r"(?m)^[=:].*|^[ \t]++[=:].*", "", re.sub(r"[^\S\n]{40,}+", " " * 40, text)))
    return {name.lower(): dict(parser[name]) for name in parser.sections()}


def parse_json_with_comments(text: str) -> Any:
    import json

    return json.loads(re.sub(r",(?=\s*+[\]}])", "", _JSON_COMMENT.sub(lambda match: match[1] or "", text)))


def parse_yaml(text: str) -> Any:
    """Measures it first: libyaml overflows the stack on deep nesting, and a few aliases can stand for gigabytes."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    size, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value)
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            # One that is not complete yet holds itself.
            size += sizes.get(event.anchor, 2 * LARGEST_CONFIGURATION)
        if len(opened) > DEEPEST_CONFIGURATION or size > 2 * LARGEST_CONFIGURATION:
            raise ValueError(_TOO_DEEP)
    return yaml.load(text, loader)
