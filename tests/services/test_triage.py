from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from docsreview.errors import UserError
from docsreview.models import Decision, User, Verdict
from docsreview.services import triage
from tests.support.app import decide, states


def test_undo_takes_back_one_action_at_a_time(repository, admin):
    decide(repository, admin, replacement="get", text="recieve")
    decide(repository, admin, Verdict.DISMISSED)
    triage.undo(repository, admin)
    assert states(repository) == {"recieve": "accepted", "seperate": "open"}
    assert repository.findings.get(text="recieve").replacement == "get"
    triage.undo(repository, admin)
    assert states(repository) == {"recieve": "open", "seperate": "open"}
    with pytest.raises(UserError, match="no decision left"):
        triage.undo(repository, admin)


def test_undo_never_takes_back_what_somebody_else_decided_since(repository, admin):
    decide(repository, admin, text="recieve")
    decide(repository, User.objects.create_user("other"), Verdict.DISMISSED, text="recieve")
    with pytest.raises(triage.ConflictError):
        triage.undo(repository, admin)
    assert states(repository)["recieve"] == "dismissed"


def test_a_double_click_is_one_decision(repository, admin):
    seen = dict(repository.findings.values_list("pk", "revision"))
    assert len(triage.decide(repository, admin, seen, Verdict.ACCEPTED)) == 2
    assert triage.decide(repository, admin, seen, Verdict.ACCEPTED) == []
    assert Decision.objects.count() == 2


def test_accepting_in_bulk_passes_over_findings_with_no_fix(repository, admin):
    repository.findings.filter(text="seperate").update(fix=None)
    decide(repository, admin)
    assert states(repository) == {"recieve": "accepted", "seperate": "open"}
    with pytest.raises(UserError, match="No fix is known"):
        decide(repository, admin, text="seperate")


def test_a_fix_that_cannot_be_right_is_refused(repository, admin):
    refusals = {
        "  ": "empty",
        "a\nb": "one line",
        "a\0b": "one line",
        " recieve ": "stands there now",
        "x" * 2001: "at most",
    }
    for typed, complaint in refusals.items():
        with pytest.raises(UserError, match=complaint):
            decide(repository, admin, replacement=typed, text="recieve")
    assert not Decision.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_of_reviewers_who_disagree_at_the_same_moment_exactly_one_wins(repository, admin):
    seen = dict(repository.findings.filter(text="recieve").values_list("pk", "revision"))

    def try_to_accept(number):
        try:
            return triage.decide(repository, admin, seen, Verdict.ACCEPTED, f"word{number}")
        except triage.ConflictError:
            return []
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(try_to_accept, range(8)))
    (winner,) = [number for number, changed in enumerate(outcomes) if changed]
    assert repository.findings.get(text="recieve").replacement == f"word{winner}"
