import os
import shutil

import pytest

from docsreview.services import changes
from tests.support.app import decide, rescan

ODD_FILES = {
    "crlf.md": b"\xef\xbb\xbfWe recieve it.\r\nAnd that is all.\r\n",
    "mixed.md": b"One line.\r\nWe recieve it.\nNo final line end",
    "latin.md": b"The caf\xe9 will recieve it.\n",
    "emoji.md": "\N{ROCKET} We recieve it, and we recieve more.\n".encode(),
    "-dash and space.md": b"We recieve it.\n",
    'new\nline "quoted".md': b"We recieve it.\n",
    os.fsdecode(b"caf\xe9.md"): b"We recieve it.\n",
    "tool.py": b"#!/usr/bin/env python\n# We recieve it.\n",
}


@pytest.fixture
def apply_patch(checkout, tmp_path):
    def apply(repository):
        patch = changes.build_patch(repository)
        (tmp_path / "fixes.patch").write_bytes(patch.data)
        checkout.git("apply", "--whitespace=nowarn", tmp_path / "fixes.patch")
        return patch.change

    return apply


def test_the_patch_changes_only_the_intended_bytes(scanned, admin, checkout, apply_patch):
    wide = "We recieve it.\r\n".encode("utf-16")
    checkout.write(ODD_FILES)
    (checkout.folder / "tool.py").chmod(0o755)
    repository = scanned({"wide.md": wide})
    decide(repository, admin)
    assert apply_patch(repository).left_out == []
    for name, content in ODD_FILES.items():
        assert (checkout.folder / name).read_bytes() == content.replace(b"recieve", b"receive"), name
    assert (checkout.folder / "wide.md").read_bytes() == "We receive it.\r\n".encode("utf-16")
    assert os.access(checkout.folder / "tool.py", os.X_OK)


def test_an_accepted_fix_follows_its_finding_when_the_line_is_edited(scanned, admin, checkout, apply_patch):
    repository = scanned({"README.md": "We recieve a seperate box.\n"})
    decide(repository, admin, replacement="different", text="seperate")
    checkout.commit({"README.md": "# Title\n\nWe all receive a seperate box.\n"})
    rescan(repository)
    apply_patch(repository)
    assert (checkout.folder / "README.md").read_text() == "# Title\n\nWe all receive a different box.\n"


def test_a_fix_is_left_out_when_the_suggestion_has_changed_since_it_was_accepted(repository, admin):
    decide(repository, admin)
    repository.findings.filter(text="recieve").update(fix="relieve")
    ((finding, reason),) = changes.build_patch(repository).change.left_out
    assert (finding.text, reason.endswith("Look at it again")) == ("recieve", True)
    decide(repository, admin, text="recieve")
    assert changes.build_patch(repository).change.left_out == []


def test_workflow_files_are_never_edited(repository, admin, checkout):
    repository.findings.update(quoted_path=".github/workflows/README.md")
    decide(repository, admin)
    patch = changes.build_patch(repository)
    assert patch.data == b""
    assert {reason for _, reason in patch.change.left_out} == {
        "CI configuration is never edited. Make this change by hand"
    }


def test_a_clone_that_lacks_a_blob_is_scanned_and_patched(scanned, admin, checkout):
    repository = scanned({"README.md": "We recieve it.\n", "large.md": "Stands for a file that was filtered out.\n"})
    blob = checkout.git("rev-parse", "HEAD:large.md").strip()
    (checkout.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [each["path"] for each in rescan(repository).skipped] == ["large.md"]
    decide(repository, admin)
    assert b"+We receive it." in changes.build_patch(repository).data


def test_a_patch_is_made_although_the_clone_was_deleted(repository, admin, apply_patch):
    decide(repository, admin)
    shutil.rmtree(repository.folder)
    assert len(apply_patch(repository).applied) == 2
