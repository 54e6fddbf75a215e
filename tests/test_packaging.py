import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.tools import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def pins(name):
    lines = [line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]
    found = [re.fullmatch(r"([\w.-]+)==([\w.]+)( ; .*)?", line) for line in lines]
    assert all(found), f"{name} may hold nothing but pins"
    return {canonicalize_name(each[1]): each[2] for each in found}


@pytest.mark.parametrize(
    ("name", "declared"),
    [("requirements.txt", PROJECT["dependencies"]), ("requirements-dev.txt", PROJECT["optional-dependencies"]["dev"])],
)
def test_the_pins_cover_what_pyproject_declares(name, declared):
    pinned = pins(name)
    for requirement in map(Requirement, declared):
        version = pinned.get(canonicalize_name(requirement.name))
        assert version, f"{requirement} is not pinned. Run .ci/pin."
        assert version in requirement.specifier, f"{requirement} is pinned at {version}. Run .ci/pin."


def test_the_tests_run_on_the_same_versions_as_the_product():
    assert pins("requirements.txt").items() <= pins("requirements-dev.txt").items()


def test_the_wheel_carries_the_templates_and_static_files(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        carried = set(wheel.namelist())
    assets = [path for folder in ("templates", "static") for path in (ROOT / folder).rglob("*.*")]
    assert assets
    assert {f"docsreview/{path.relative_to(ROOT)}" for path in assets} <= carried
