"""The rules by which findings are dismissed: listed, removed, restored and exported."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from docsreview.engine.settings import FILE_NAME
from docsreview.models import Role, State
from docsreview.services import dismissals
from docsreview.views.exports import attachment
from docsreview.views.guards import get_repository, person
from docsreview.views.template_tags import counted

MAX_REMOVED = 10


@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    dismissed = repository.findings.filter(state=State.DISMISSED)
    held = dict(dismissed.values_list("decision__dismissal_rule").annotate(Count("pk")))
    rules = dismissals.active(repository).select_related("user").reverse()
    context = {
        "repository": repository,
        "rules": [(rule, held.get(rule.pk, 0)) for rule in rules],
        "removed": repository.dismissal_rules.exclude(removed_at=None).order_by("-removed_at")[:MAX_REMOVED],
        "toml": dismissals.as_toml(repository),
    }
    return render(request, "dismissal_rules.html", context)


@require_POST
def change(request: HttpRequest, repository_id: int, rule_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.REVIEWER)
    rule = get_object_or_404(repository.dismissal_rules, pk=rule_id)
    if "restore" in request.POST:
        changed = dismissals.add(repository, person(request), rule)
        messages.success(request, f"Restored the rule, which dismissed {counted(len(changed), 'finding')}.")
    else:
        changed = dismissals.remove(repository, person(request), rule)
        messages.success(request, f"Removed the rule. {counted(len(changed), 'finding is,findings are')} reopened.")
    return redirect("dismissal-rules", repository.pk)


@require_safe
def export(request: HttpRequest, repository_id: int) -> HttpResponse:
    text = dismissals.as_toml(get_repository(request, repository_id))
    return HttpResponse(text, content_type="application/toml; charset=utf-8", headers=attachment(FILE_NAME))
