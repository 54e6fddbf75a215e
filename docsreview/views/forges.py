"""Setting up forges."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from docsreview.errors import UserError
from docsreview.forges import CLIENTS
from docsreview.models import Forge
from docsreview.services import forge_setup
from docsreview.views.forms import ForgeForm
from docsreview.views.guards import person, require_site_admin
from docsreview.views.sign_in import callback_url, render_with_forges


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    return render_with_forges(request, "forges.html", {"kinds": {kind: each.title for kind, each in CLIENTS.items()}})


def _form_page(request: HttpRequest, form: ForgeForm, kind: str, forge: Forge | None = None) -> HttpResponse:
    client = CLIENTS[kind]
    context = {
        "form": form,
        "forge": forge,
        "title": client.title,
        "scopes": client.scopes,
        "registration_page": client.registration_page,
        "callback_url": callback_url(request, forge.slug if forge else forge_setup.next_slug(kind)),
        "is_from_environment": forge and forge_setup.is_from_environment(forge),
    }
    return render(request, "forge_form.html", context)


@require_http_methods(["GET", "POST"])
def add(request: HttpRequest, kind: str) -> HttpResponse:
    require_site_admin(request)
    if kind not in CLIENTS:
        raise Http404
    form = ForgeForm(request.POST or None, initial={"url": CLIENTS[kind].default_url})
    if not form.is_valid():
        return _form_page(request, form, kind)
    try:
        forge = forge_setup.add_forge(kind, **form.cleaned_data, by=person(request))
    except UserError as error:
        form.add_error("url", str(error))
        return _form_page(request, form, kind)
    messages.success(request, f"{forge} is set up. Connect your account there to pick repositories.")
    return redirect("add-repository")


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    require_site_admin(request)
    forge = get_object_or_404(Forge, slug=slug)
    form = ForgeForm(request.POST or None, initial={"url": forge.url, "client_id": forge.client_id})
    form.fields["url"].disabled = True
    form.fields["client_secret"].help_text = "Leave it empty to keep the present one."
    if forge_setup.is_from_environment(forge) or not form.is_valid():
        return _form_page(request, form, forge.kind, forge)
    forge_setup.set_credentials(
        forge, form.cleaned_data["client_id"], form.cleaned_data["client_secret"], by=person(request)
    )
    messages.success(request, f"Saved {forge}.")
    return redirect("forges")


@require_POST
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    require_site_admin(request)
    forge = get_object_or_404(Forge, slug=slug)
    forge_setup.remove_forge(forge, by=person(request))
    messages.success(request, f"Removed {forge}, with everyone's tokens for it.")
    return redirect("forges")
