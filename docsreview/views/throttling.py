"""Throttled sign-in, and the cookie by which a person's own browser is told from others at the same address."""

import secrets
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from docsreview.models import User
from docsreview.services import throttle
from docsreview.views.addresses import client_address

_COOKIE = "docsreview_browser"
_COOKIE_LIFETIME = timedelta(days=365)


def _salt(user: User) -> str:
    # It is worth nothing for another name, or once the password has changed.
    return f"{user.pk}:{user.get_session_auth_hash()}"


def attempt(request: HttpRequest, name: str = "") -> Callable[[], None]:
    user = User.objects.filter(username=name).first()
    browser = user and request.get_signed_cookie(_COOKIE, "", salt=_salt(user), max_age=_COOKIE_LIFETIME)
    return throttle.attempt(client_address(request), name, browser or "")


def remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    """For a person who has just given or chosen their password."""
    response.set_signed_cookie(
        _COOKIE,
        secrets.token_hex(16),
        salt=_salt(user),
        max_age=_COOKIE_LIFETIME,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def refusal(response: HttpResponse, error: throttle.ThrottledError) -> HttpResponse:
    response.status_code = 429
    response.headers["Retry-After"] = str(error.seconds)
    return response
