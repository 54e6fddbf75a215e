"""How a repository's pull requests are made, and its webhook."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from docsreview.models import Act, Repository, Role
from docsreview.services import audit, proposing, webhooks
from docsreview.views.guards import get_repository, person
from docsreview.views.sign_in import public_address

_SWITCHES = ("wants_sign_off", "opens_drafts", "splits_by_kind", "may_fork_private")


class OptionsForm(forms.Form):
    has_own_prefix = forms.BooleanField(required=False)
    title_prefix = forms.CharField(
        required=False,
        max_length=40,
        widget=forms.TextInput({"placeholder": "docs:", "spellcheck": "false", "aria-label": "Start of every title"}),
    )
    wants_sign_off = forms.NullBooleanField(
        label="Sign-off",
        required=False,
        widget=forms.Select(
            choices=[("", "Where the repository uses a DCO"), ("True", "Always"), ("False", "Never")],
        ),
        help_text="The commit's author certifies it with a Signed-off-by line, which is shown beside the button.",
    )
    opens_drafts = forms.BooleanField(required=False)
    splits_by_kind = forms.BooleanField(required=False)
    may_fork_private = forms.BooleanField(required=False)


def _webhook_url(request: HttpRequest, repository: Repository) -> str:
    return public_address(request, reverse("webhook", args=[repository.pk]))


@never_cache
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    proposing.forge_of(repository)
    initial = {name: getattr(repository, name) for name in (*_SWITCHES, "title_prefix")}
    initial["has_own_prefix"] = repository.title_prefix is not None
    form = OptionsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        chosen = form.cleaned_data
        prefix = " ".join(chosen["title_prefix"].split()) if chosen["has_own_prefix"] else None
        with audit.settings_change(person(request), repository):
            Repository.objects.filter(pk=repository.pk).update(
                title_prefix=prefix, **{name: chosen[name] for name in _SWITCHES}
            )
        messages.success(request, "Saved. The next pull request follows these options.")
        return redirect("pull-request-options", repository.pk)
    context = {
        "repository": repository,
        "form": form,
        "webhook_url": _webhook_url(request, repository),
        "secret": webhooks.secret_of(repository),
    }
    return render(request, "pull_requests/options.html", context)


@require_POST
def set_webhook(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository, is_wanted = get_repository(request, repository_id, Role.ADMIN), "remove" not in request.POST
    webhooks.set_up(repository, person(request), _webhook_url(request, repository), is_wanted=is_wanted)
    audit.record(person(request), Act.WEBHOOK_SET if is_wanted else Act.WEBHOOK_REMOVED, repository)
    done = "The webhook is set up. The next push will start a scan." if is_wanted else "The webhook is removed."
    messages.success(request, done)
    return redirect("pull-request-options", repository.pk)
