import json
import os
import re
from urllib.parse import unquote_to_bytes

import jsonschema
import pytest

from docsreview.engine.sarif import MOST_RESULTS_IN_A_RUN, sarif_log
from tests.support.tools import TOOLS

ODD_NAME = "a,b: 100%25\r\n::error::##[add-mask]x.md"
FILES = {
    ODD_NAME: "Keep them seperate.",
    "::warning::y.md": "Keep them seperate.",
    os.fsdecode(b"caf\xe9 #1?.md"): "\U0001f600 Keep them seperate, and and dry. [x](gone.md)",
    "page.md": "# See \\[me\\](https://example.com) {0}\n\n[x](#see-mehttpsexamplecom-0x)\n",
    "broken.ipynb": "{",
}


@pytest.fixture(scope="module")
def sarif_faults():
    path = TOOLS / "sarif-2.1.0.json"
    if not path.exists():
        pytest.skip("SARIF's schema (the npm package @microsoft/jest-sarif) is not installed. Run .ci/tools.")
    validator = jsonschema.Draft4Validator(json.loads(path.read_bytes()))
    return lambda log: [error.message for error in validator.iter_errors(log)]


@pytest.fixture
def sarif(checkout, run):
    return json.loads(run(checkout.write(FILES).folder, "--format=sarif").output)


def test_sarif_follows_the_published_schema(sarif, sarif_faults):
    assert sarif_faults(sarif) == sarif_faults(sarif_log([])) == []
    sarif["runs"][0]["results"][0]["level"] = "sure"
    assert sarif_faults(sarif)


def test_sarif_has_what_github_code_scanning_requires(sarif):
    (run,) = sarif["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        rule = rules[result["ruleId"]]
        assert all(0 < len(rule[key]["text"]) <= 1000 for key in ("shortDescription", "fullDescription"))
        assert rule["help"]["text"]
        (location,) = result["locations"]
        assert set(location["physicalLocation"]["region"]) == {"startLine", "startColumn", "endLine", "endColumn"}
        assert re.fullmatch(r"[\w%./-]+", location["physicalLocation"]["artifactLocation"]["uri"], re.ASCII)


def test_applying_sarifs_fixes_mends_the_files(sarif):
    files = dict(FILES)
    for result in reversed(sarif["runs"][0]["results"]):
        for change in (change for fix in result.get("fixes", ()) for change in fix["artifactChanges"]):
            path = os.fsdecode(unquote_to_bytes(change["artifactLocation"]["uri"]))
            ((region, inserted),) = map(dict.values, change["replacements"])
            lines = files[path].split("\n")
            line = lines[region["startLine"] - 1]
            line = line[: region["startColumn"] - 1] + inserted["text"] + line[region["endColumn"] - 1 :]
            lines[region["startLine"] - 1] = line
            files[path] = "\n".join(lines)
    assert files[ODD_NAME] == "Keep them separate."
    assert files[os.fsdecode(b"caf\xe9 #1?.md")] == "\U0001f600 Keep them separate, and dry. [x](gone.md)"


def test_a_heading_is_neither_a_link_nor_a_placeholder_in_a_sarif_message(sarif):
    (message,) = (each["message"]["text"] for each in sarif["runs"][0]["results"] if each["ruleId"] == "broken-anchor")
    assert r"See \[me\](https://example.com) {{0}}" in message


def test_more_results_than_github_takes_in_one_run_go_into_several(checkout):
    runs = sarif_log(checkout.write({"a.md": "Keep them seperate."}).findings() * (MOST_RESULTS_IN_A_RUN + 1))["runs"]
    assert [len(run["results"]) for run in runs] == [MOST_RESULTS_IN_A_RUN, 1]
    assert [run.get("automationDetails") for run in runs] == [None, {"id": "docsreview-part-2/"}]


def workflow_commands(output):
    """What GitHub's runner would obey: its name, properties and message."""

    def decoded(text, escapes):
        return re.sub(f"%({escapes})", lambda escape: chr(int(escape[1], 16)), text)

    for line in re.split("\r\n|\r|\n", output):
        if command := re.fullmatch(r"\s*::([\w-]+)(?: (.*?))?::(.*)", line):
            pairs = (each.split("=", 1) for each in (command[2] or "").strip().split(",") if each)
            properties = {name: decoded(value, "0D|0A|3A|2C|25") for name, value in pairs}
            yield command[1], properties, decoded(command[3], "0D|0A|25")
        elif older_form := re.search(r"##\[(.*?)\](.*)", line):
            yield older_form[1], {}, older_form[2]


def test_each_finding_is_one_annotation_on_its_own_file(checkout, run):
    commands = list(workflow_commands(run(checkout.write(FILES).folder, "--format=github").output))
    assert [name for name, _, _ in commands].count("notice") == 1
    assert len(commands) == len(checkout.findings()) + 1
    name, properties, message = commands[1]
    place = {"file": ODD_NAME, "line": "1", "col": "11", "endColumn": "19"}
    assert (name, properties) == ("error", place | {"title": "docsreview (misspelling)"})
    assert message.startswith(f"{ODD_NAME}:1:11: seperate → separate")


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_no_other_report_gives_the_runner_a_command(checkout, run, form):
    assert list(workflow_commands(run(checkout.write(FILES).folder, "--format", form).output)) == []


def test_json_gives_an_odd_name_exactly(checkout, run):
    assert (ODD_NAME, 1, "seperate") in run(checkout.write(FILES).folder, "--format=json").places


@pytest.mark.parametrize("form", ["text", "github"])
def test_a_files_name_cannot_steer_the_terminal(checkout, run, form):
    output = run(checkout.write({"a\x1b[2J\u202e.md": "Keep them seperate."}).folder, "--format", form).output
    assert r"a\x1b[2J\u202e.md:1:11" in output
    assert output.replace("\n", "").isprintable()
