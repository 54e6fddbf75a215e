from docsreview.services import verification

SOURCE = 'def area(side):\n    """Gives the area."""\n    return side * side\n'


def check(repository, line, old, new, path="shapes.py"):
    edit = {"path": path, "line": line, "column": 1, "old": old, "new": new, "source_line": old.split("\n")[0]}
    return verification.check_edits(repository, repository.last_scan.commit, [edit])


def test_a_hand_written_edit_is_told_what_it_breaks_brings_and_touches(scanned):
    repository = scanned({"shapes.py": SOURCE})
    docstring = '    """Gives the area."""'

    fine = check(repository, 2, docstring, '    """Gives the area.\n\n    It is never negative.\n    """')
    assert fine[:3] == ("", [], False)
    assert b"+    It is never negative." in fine.patch

    assert "would no longer parse" in check(repository, 2, docstring, '    """Gives the area.').problem
    misspelt = check(repository, 2, docstring, '    """Gives the seperate area."""')
    assert (misspelt.problem, [each["text"] for each in misspelt.new_findings]) == ("", ["seperate"])
    assert check(repository, 3, "    return side * side", "    return side**2").is_outside_prose
