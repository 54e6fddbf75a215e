"""Judging a request by GitHub's published OpenAPI schema."""

import functools
import json
import re

import pytest

from tests.support.tools import TOOLS

_SCHEMA_FILE = TOOLS / "api.github.com.json"


@functools.cache
def load_schema():
    if not _SCHEMA_FILE.exists():
        pytest.skip("GitHub's schema (the npm package @octokit/openapi) is not installed. Run .ci/tools.")
    return json.loads(_SCHEMA_FILE.read_bytes())


def _resolved(node):
    if "$ref" not in node:
        return node
    return _resolved(functools.reduce(dict.get, node["$ref"].split("/")[1:], load_schema()))


def _faults(value, schema):
    from openapi_schema_validator import OAS30Validator

    validator = OAS30Validator({**_resolved(schema), "components": load_schema()["components"]})
    return [error.message for error in validator.iter_errors(value)]


def _operation(method, path):
    templates = sorted(load_schema()["paths"].items(), key=lambda item: item[0].count("{"))
    fitting = (each for template, each in templates if re.fullmatch(re.sub(r"\{[^}]+\}", "[^/]+", template), path))
    return next(fitting, {}).get(method.lower())


def request_faults(method, path, query, body):
    operation = _operation(method, path)
    if operation is None:
        return [f"The schema has no {method} {path}"]
    known = {each["name"]: each for each in map(_resolved, operation.get("parameters", [])) if each["in"] == "query"}
    faults = [f"Unknown parameter {name}" for name in query if name not in known]
    faults += [
        f"Missing parameter {name}" for name, each in known.items() if each.get("required") and name not in query
    ]
    for name in query.keys() & known.keys():
        schema = _resolved(known[name]["schema"])
        is_number = schema.get("type") == "integer" and query[name].isdecimal()
        faults += _faults(int(query[name]) if is_number else query[name], schema)
    if "requestBody" in operation:
        schema = _resolved(operation["requestBody"]["content"]["application/json"]["schema"])
        # GitHub's own schema lets a misspelt field through.
        faults += _faults(body, {**schema, "additionalProperties": False})
    elif body is not None:
        faults.append(f"{method} {path} takes no body")
    return faults


def reply_faults(method, path, status, reply):
    """The stand-in's replies are abridged, but may invent no field."""
    schema = _resolved(
        _resolved(_operation(method, path)["responses"][str(status)])["content"]["application/json"]["schema"]
    )
    if isinstance(reply, list):
        schema = _resolved(schema["items"])
    known = {name for each in schema.get("oneOf", [schema]) for name in _resolved(each)["properties"]}
    return [
        f"Invented field {name}"
        for each in (reply if isinstance(reply, list) else [reply])
        for name in each.keys() - known
    ]
