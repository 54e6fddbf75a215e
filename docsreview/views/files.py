"""Finding a file, and writing a fix in it by hand."""

import contextlib
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from docsreview.engine.readers import suffix_of
from docsreview.engine.text import printable
from docsreview.errors import UserError
from docsreview.models import Repository, Role
from docsreview.models.stored_edit import quote_path, unquote_path
from docsreview.services import files, issues, writing
from docsreview.services.files import TextFile
from docsreview.views import markdown_preview
from docsreview.views.deciding import revisions_in
from docsreview.views.excerpts import dedented, line_diff
from docsreview.views.guards import get_repository, is_fragment_request, parameter, person
from docsreview.views.triage_parts import finding_numbered

MAX_LISTED = 500
_MAX_PATH_LENGTH = 15_000


def _number(text: str) -> int | None:
    text = text.strip().removeprefix("#")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _crumbs(path: str) -> list[files.Entry]:
    parts = path.split("/")[:-1]
    return [files.Entry("/".join(parts[: at + 1]) + "/", printable(name), True) for at, name in enumerate(parts)]


@require_safe
def browse(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository, query = get_repository(request, repository_id), parameter(request, "q")
    folder = unquote_path(parameter(request, "folder", _MAX_PATH_LENGTH)).strip("/")
    folder = f"{folder}/" if folder else ""
    entries = []
    if repository.last_scan:
        entries = files.search(repository, query) if query else files.in_folder(repository, folder)
    context = {
        "repository": repository,
        "q": query,
        "crumbs": _crumbs(folder),
        "entries": entries[:MAX_LISTED],
        "unlisted_count": max(0, len(entries) - MAX_LISTED),
        "issue": _number(parameter(request, "issue")),
    }
    return render(
        request, "files/browse.html#entries" if is_fragment_request(request) else "files/browse.html", context
    )


def _editor(request: HttpRequest, repository: Repository, file: TextFile, context: dict[str, Any]) -> HttpResponse:
    context |= {
        "repository": repository,
        "commit": file.commit,
        "quoted_path": quote_path(file.path),
        "name": printable(file.path).rpartition("/")[2],
        "crumbs": _crumbs(file.path),
        "line_count": len(file.lines),
        # A template's loop would take seconds over a long file.
        "source": mark_safe("".join(f"<li>{escape(line)}</li>" for line in file.lines)),
    }
    if repository.forge and repository.may_review:
        # Writing must not depend on the forge being up.
        with contextlib.suppress(UserError):
            context["issues"] = issues.open_issues(repository)
    context["is_issue_listed"] = any(each.number == context.get("issue") for each in context.get("issues", []))
    return render(request, "files/edit.html", context)


@require_safe
def edit(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    earlier = finding_numbered(repository, parameter(request, "finding"))
    if earlier and earlier.is_hand_written:
        old, new = writing.whole_lines(earlier)
        fields = {"first": earlier.line, "last": earlier.line + len(old) - 1, "text": "\n".join(new)}
        fields |= {"summary": earlier.message, "issue": earlier.issue_number, "earlier": earlier}
        return _editor(request, repository, files.read(repository, unquote_path(earlier.quoted_path)), fields)
    if not (path := unquote_path(parameter(request, "path", _MAX_PATH_LENGTH))):
        return redirect("files", repository.pk)
    file = files.read(repository, path)
    line = min(_number(parameter(request, "line")) or 0, len(file.lines))
    fields = {"first": line, "last": line, "text": file.lines[line - 1]} if line else {}
    return _editor(request, repository, file, {**fields, "issue": _number(parameter(request, "issue"))})


def _posted_file(request: HttpRequest, repository: Repository) -> TextFile:
    commit = printable(request.POST.get("commit", ""))
    return files.read(repository, unquote_path(request.POST.get("path", "")), commit)


def _draft(request: HttpRequest, file: TextFile) -> writing.Draft:
    first = _number(request.POST.get("first", "")) or 0
    return writing.draft(file, first, _number(request.POST.get("last", "")) or first, request.POST.get("text", ""))


@require_POST
def preview(request: HttpRequest, repository_id: int) -> HttpResponse:
    file = _posted_file(request, get_repository(request, repository_id, Role.REVIEWER))
    try:
        written = _draft(request, file)
    except UserError as error:
        return render(request, "files/edit.html#preview", {"hint": str(error)})
    context: dict[str, object] = {"lines": dedented(line_diff(file.lines, written.lines))}
    if suffix_of(file.path) in ("md", "markdown", "mdx"):
        edit = written.edit
        is_below = edit.column > 1 and edit.new.startswith("\n")
        first = edit.line + is_below * (len(edit.new) - len(edit.new.lstrip("\n")))
        context["rendered"] = markdown_preview.rendered(written.lines, first, edit.line + edit.new.count("\n"))
    return render(request, "files/edit.html#preview", context)


@require_POST
def save(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.REVIEWER)
    file, typed_issue = _posted_file(request, repository), request.POST.get("issue", "").strip()
    replaces = next(iter(revisions_in(request.POST.getlist("replaces")).items()), None)
    try:
        written = _draft(request, file)
        issue = issues.find(repository, _number(typed_issue) or 0).number if typed_issue else None
        finding = writing.save(repository, person(request), written, request.POST.get("summary", ""), issue, replaces)
    except UserError as error:
        if is_fragment_request(request):
            return render(request, "files/edit.html#refusal", {"refusal": error})
        typed = {name: request.POST.get(name) for name in ("first", "last", "text", "summary")}
        return _editor(request, repository, file, {**typed, "issue": _number(typed_issue), "refusal": error})
    messages.success(request, "Your fix passed the check, and is accepted.", extra_tags="undo")
    return (HttpResponseClientRedirect if is_fragment_request(request) else redirect)(finding.get_absolute_url())
