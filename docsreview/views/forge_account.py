"""A person's account at a forge: connecting it by a personal access token, and the address on their commits."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from docsreview.errors import UserError
from docsreview.forges import CLIENTS
from docsreview.models import Forge
from docsreview.services import accounts
from docsreview.services.throttle import ThrottledError
from docsreview.views import throttling
from docsreview.views.guards import person
from docsreview.views.sign_in import enter, next_page


class TokenForm(forms.Form):
    token = forms.CharField(
        label="Personal access token", max_length=2000, widget=forms.PasswordInput({"autocomplete": "off"})
    )


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def token(request: HttpRequest, slug: str) -> HttpResponse:
    forge = get_object_or_404(Forge, slug=slug)
    signed_in = person(request) if request.user.is_authenticated else None
    # Any program that a person gave a token to could sign in as them, so that is only for want of OAuth.
    if forge.client_id and not signed_in:
        return redirect_to_login(request.get_full_path())
    form, throttled = TokenForm(request.POST or None), None
    if form.is_valid():
        try:
            forgive = throttling.attempt(request)
            account = accounts.connect_with_token(forge, form.cleaned_data["token"], signed_in)
        except UserError as error:
            form.add_error("token", str(error))
            throttled = error if isinstance(error, ThrottledError) else None
        else:
            forgive()
            return enter(request, account, next_page(request))
    client = CLIENTS[forge.kind]
    context = {"forge": forge, "form": form, "token_page": client.token_page, "scopes": client.scopes}
    response = render(request, "token.html", {**context, "next": next_page(request)})
    return throttling.refusal(response, throttled) if throttled else response


@require_POST
def choose_address(request: HttpRequest, slug: str) -> HttpResponse:
    account = accounts.account_at(get_object_or_404(Forge, slug=slug), person(request))
    typed = request.POST.get("email", "").strip()
    # As git shows an author, and as people copy it.
    typed = typed.rpartition("<")[2].removesuffix(">")
    try:
        account.chosen_email = forms.EmailField(required=False, max_length=254).clean(typed)
    except ValidationError:
        raise UserError("That is not an e-mail address. Correct it, or leave it empty for your private one.") from None
    account.save(update_fields=["chosen_email"])
    messages.success(request, f"Your commits will be by {account.author}.")
    return redirect("account")
