"""Getting in: by a one-time link, by password, or through a forge."""

from typing import Any

from csp.decorators import csp_update
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST, require_safe
from social_core.exceptions import AuthCanceled, AuthInputError, AuthSessionError, SocialAuthBaseException
from social_django.models import DjangoStorage
from social_django.strategy import DjangoStrategy

from docsreview.errors import UserError
from docsreview.forges.handshake import Handshake
from docsreview.forges.values import Grant
from docsreview.models import Account, Act, Forge
from docsreview.models.sealing import seal, unseal
from docsreview.net.client import origin_of
from docsreview.services import access, accounts, admin_links, audit, forge_setup, invitations
from docsreview.views import throttling
from docsreview.views.forms import NewPersonForm, SignInForm
from docsreview.views.guards import person

_PENDING = "pending_sign_in"


def callback_url(request: HttpRequest, slug: str) -> str:
    return public_address(request, reverse("oauth-callback", args=[slug]))


def public_address(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def render_with_forges(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """For a page with buttons that lead to the forges: browsers hold a form's redirects to `form-action` too."""
    forges = forge_setup.configured_forges()
    own = {each.forge_id: each for each in person(request).accounts.all()} if request.user.is_authenticated else {}
    listed = [{"forge": forge, "account": own.get(forge.pk)} for forge in forges]
    origins = ["{}://{}:{}".format(*origin_of(forge.url)) for forge in forges]
    response = render(request, template, {**context, "forges": listed})
    csp_update({"form-action": origins})(lambda _: response)(request)
    return response


def next_page(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else reverse("home")


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    link = admin_links.find(token)
    if link is None:
        return render(request, "problem.html", {"problem": admin_links.SPENT}, status=404)
    form = SetPasswordForm(link.user, request.POST or None) if link.user else NewPersonForm(request.POST or None)
    if not form.is_valid():
        return render(request, "welcome.html", {"form": form, "returning": link.user})
    user = admin_links.redeem(link, form.save)
    login(request, user)
    return throttling.remember_browser(redirect("home"), user)


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, request.POST or None)
    if form.is_valid():
        login(request, form.get_user())
        return throttling.remember_browser(redirect(next_page(request)), person(request))
    if request.user.is_authenticated:
        return redirect(next_page(request))
    context = {"form": form, "next": next_page(request), "has_admin": admin_links.has_admin()}
    response = render_with_forges(request, "sign_in.html", context)
    return throttling.refusal(response, form.throttled) if form.throttled else response


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    return render_with_forges(request, "account.html", {})


@never_cache
@require_http_methods(["GET", "POST"])
def change_password(request: HttpRequest) -> HttpResponse:
    user = person(request)
    if not user.has_usable_password():
        raise UserError("You sign in through a forge, so you have no password here. Change it there.")
    form = PasswordChangeForm(user, request.POST or None)
    if form.is_bound:
        # A stolen session must be no better a place to guess than the sign-in page.
        forgive = throttling.attempt(request, user.username)
        if "old_password" not in form.errors:
            forgive()
    if not form.is_valid():
        return render(request, "password.html", {"form": form})
    with transaction.atomic():
        audit.record(form.save(), Act.PASSWORD_CHANGED)
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed, and you are signed out everywhere else.")
    return throttling.remember_browser(redirect("account"), user)


def _handshake(request: HttpRequest, forge: Forge) -> Handshake:
    client, secrets = accounts.forge_client(forge), forge_setup.credentials(forge)
    return Handshake(
        DjangoStrategy(DjangoStorage, request), callback_url(request, forge.slug), forge.slug, client, secrets
    )


@login_not_required
@never_cache
@require_POST
def begin(request: HttpRequest, slug: str) -> HttpResponse:
    forge = get_object_or_404(Forge, slug=slug)
    if not forge.client_id:
        return redirect("forge-token", slug)
    # The page to come back to may be an invitation, which is a secret.
    request.session[_PENDING] = {"next": seal(next_page(request)), "user": request.user.pk}
    return redirect(_handshake(request, forge).auth_url())


@login_not_required
@never_cache
@require_GET
def callback(request: HttpRequest, slug: str) -> HttpResponse:
    forge = get_object_or_404(Forge, slug=slug)
    signed_in = person(request) if request.user.is_authenticated else None
    pending = request.session.pop(_PENDING, None)
    try:
        # One that was begun before somebody signed in must not attach its account to them.
        if pending is None or pending["user"] != request.user.pk:
            raise _expired()
        connected = accounts.connect(forge, _complete(request, forge), signed_in)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("account" if signed_in else "sign-in")
    return enter(request, connected, unseal(pending["next"]) or reverse("home"))


def enter(request: HttpRequest, connected: Account, destination: str) -> HttpResponse:
    """The forge has just vouched for this account."""
    access.recheck_person(connected)
    invitations.sync(connected)
    if request.user.is_authenticated:
        messages.success(request, f"Connected as {connected}.")
    else:
        login(request, connected.user)
    return redirect(destination)


def _expired() -> UserError:
    return UserError("That sign-in has expired, or was begun at another address of this site. Try again.")


def _complete(request: HttpRequest, forge: Forge) -> Grant:
    try:
        grant = _handshake(request, forge).auth_complete()
    except AuthCanceled:
        raise UserError(f"You declined at {forge}, so nothing has changed. Try again when you are ready.") from None
    except (AuthSessionError, AuthInputError):
        raise _expired() from None
    except SocialAuthBaseException as error:
        if error.code in ("connection_failed", "timeout", "tls_error") or (error.status_code or 0) >= 500:
            raise UserError(f"{forge} cannot be reached. Check that it is up, then try again.") from None
        raise UserError(
            f"{forge} refused the sign-in. An admin should check its client ID, secret and callback address."
        ) from None
    assert isinstance(grant, Grant)
    return grant
