"""The accepted fixes before they go out: their whole diff, their patch, and the button that proposes them."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from docsreview.errors import UserError
from docsreview.models import Finding, PullRequest, Repository, Role
from docsreview.services import changes, habits, listing, occurrences, proposing, wording
from docsreview.views.excerpts import excerpt, file_diffs
from docsreview.views.guards import get_repository, is_fragment_request, person

_REFERENCE = re.compile(r"(\d{1,18}):(\d{1,9})")
_UNSIGNED = "This repository asks for a sign-off, which the button did not show yet. Look at it, then open it."


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class WishesForm(forms.Form):
    title = forms.CharField(required=False, max_length=wording.MAX_TITLE_LENGTH)
    body = _TextField(
        label="Description", required=False, max_length=wording.MAX_BODY_LENGTH, widget=forms.Textarea({"rows": 14})
    )
    is_draft = forms.BooleanField(required=False)
    is_split = forms.BooleanField(required=False)
    joins = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    # The words that the page was given, which tell the reviewer's own from ours.
    given_title = forms.CharField(required=False, widget=forms.HiddenInput)
    fix_list = _TextField(required=False, widget=forms.HiddenInput)

    def wishes(self) -> proposing.Wishes:
        fields = self.cleaned_data
        title = " ".join(fields["title"].split())
        own_title = "" if title == fields["given_title"] else title
        return proposing.Wishes(
            fields["is_draft"], fields["is_split"], own_title, fields["body"], fields["fix_list"], fields["joins"]
        )


def _revisions(request: HttpRequest, *names: str) -> dict[int, int]:
    found = (_REFERENCE.fullmatch(each) for name in names for each in request.POST.getlist(name))
    return {int(each[1]): int(each[2]) for each in found if each}


def _patch_name(repository: Repository) -> str:
    return f"{slugify(repository.name.replace('/', '-')) or 'docs'}-fixes.patch"


def _form(request: HttpRequest, repository: Repository, built: changes.Patch) -> WishesForm:
    """With our words for the fixes as they now stand, and the reviewer's own kept."""
    sent = WishesForm(request.POST)
    joins = request.GET.get("joins", "")
    wishes = proposing.Wishes(
        repository.opens_drafts, repository.splits_by_kind, joins=int(joins[:18]) if joins.isdecimal() else None
    )
    if "previewed" in request.POST:
        if not sent.is_valid() or not built.change.applied:
            return sent
        wishes = sent.wishes()
    if not built.change.applied:
        return WishesForm()
    style = habits.of(repository, built.head.commit)
    title = wording.title(built.change.applied, style)
    listed = wording.fix_list(built.change.applied, has_relinked=bool(built.change.relinked))
    body = wording.with_new_list(wishes.body, wishes.fix_list, listed) if wishes.body else wording.body(listed, style)
    words = {"title": wishes.title or title, "given_title": title, "body": body, "fix_list": listed}
    return WishesForm(initial=wishes._asdict() | words)


def _cautions(repository: Repository, findings: list[Finding], change: changes.Change) -> list[dict[str, Any]]:
    """The fixes that nobody should sign without reading them."""
    elsewhere = occurrences.of(repository, findings)
    cautions = []
    for finding in findings:
        is_hand_written = changes.has_persons_text(finding)
        is_outside_prose = finding.pk in change.outside_prose or finding.may_change_behaviour
        if is_hand_written or is_outside_prose:
            cautions.append(
                {
                    "finding": finding,
                    "lines": [line for line in excerpt(finding) if line.style != "context"],
                    "is_hand_written": is_hand_written,
                    "writer": proposing.writer_of(finding),
                    "is_outside_prose": is_outside_prose,
                    "elsewhere": elsewhere.get(finding.pk),
                }
            )
    return cautions


def _render(request: HttpRequest, repository: Repository, problem: str = "") -> HttpResponse:
    findings = proposing.batch(repository)
    if not findings:
        raise UserError("No fix is accepted yet. Accept some, then come back.")
    ticked = _revisions(request, "fix", "held") if "previewed" in request.POST else None
    chosen = [each for each in findings if ticked is None or ticked.get(each.pk) == each.revision]
    built = changes.build_patch(repository, chosen)
    may_propose = bool(repository.forge and repository.may_review)
    left_out = {finding.pk for finding, _ in built.change.left_out}
    held = _revisions(request, "held") if is_fragment_request(request) else {}
    offered = [each for each in findings if each.pk not in left_out]
    context = {
        "repository": repository,
        "head": built.head,
        "change": built.change,
        "diffs": file_diffs(built.data),
        "cautions": _cautions(repository, offered, built.change),
        "patch_name": _patch_name(repository),
        "waiting": listing.accepted(repository).count() - len(findings),
        "problem": problem,
        "may_propose": may_propose,
    }
    if may_propose:
        context |= {
            "form": _form(request, repository, built),
            "offered": offered,
            # Unticking one fix can make room for another, which has no box on the page that is being updated.
            "released": [each for each in built.change.applied if each.pk in held],
            "chosen": {each.pk for each in chosen},
            "joinable": proposing.joinable(repository, person(request)).only("number", "title"),
            "is_mixed": len(set(map(wording.noun_of, offered))) > 1,
        }
    return render(request, "pull_requests/preview.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    """A POST changes nothing: it shows another choice of fixes."""
    return _render(request, get_repository(request, repository_id))


@require_safe
def patch(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    built = changes.build_patch(repository)
    # Nobody should take a patch for complete when it is not.
    if not built.data or (built.change.left_out and "partial" not in request.GET):
        return redirect("changes", repository.pk)
    disposition = content_disposition_header(True, _patch_name(repository))
    return HttpResponse(built.data, content_type="text/x-diff", headers={"Content-Disposition": disposition})


@require_POST
def propose(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository, user = get_repository(request, repository_id, Role.REVIEWER), person(request)
    is_unsigned = repository.signs_off and "signed" not in request.POST
    if "previewed" not in request.POST:
        try:
            if is_unsigned:
                raise proposing.PreviewNeededError(_UNSIGNED)
            return _show(repository, proposing.open_in_one_click(repository, user))
        except proposing.PreviewNeededError as reason:
            messages.warning(request, str(reason))
            return redirect("changes", repository.pk)

    # Whatever goes wrong, the page comes back with all that was typed.
    form, revisions = WishesForm(request.POST), _revisions(request, "fix")
    if not form.is_valid():
        return _render(request, repository, "Nothing was opened. Put right what is marked below.")
    if is_unsigned or not revisions:
        return _render(request, repository, _UNSIGNED if revisions else "No fix is ticked. Tick those that go in.")
    try:
        return _show(repository, proposing.open_as_seen(repository, user, revisions, form.wishes()))
    except UserError as error:
        return _render(request, repository, str(error))


def _show(repository: Repository, made: list[PullRequest]) -> HttpResponse:
    return redirect(made[0]) if len(made) == 1 else redirect("pull-requests", repository.pk)


@require_safe
def elsewhere(request: HttpRequest, repository_id: int, finding_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    finding = get_object_or_404(repository.findings, pk=finding_id)
    found = occurrences.of(repository, [finding]).get(finding.pk)
    return render(request, "pull_requests/elsewhere.html", {"elsewhere": found})
