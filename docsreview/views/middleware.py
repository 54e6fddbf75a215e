"""What holds for every view: it is logged, people are signed in, and an error that they can mend is shown to them."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from docsreview import logs
from docsreview.errors import UserError
from docsreview.views.addresses import client_address
from docsreview.views.guards import is_fragment_request

Handler = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger("docsreview.requests")


def _plain(message: object, status: int) -> HttpResponse:
    """The page's script shows such a reply as a notice."""
    return HttpResponse(str(message), status=status, content_type="text/plain; charset=utf-8")


def log_requests(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        started, request_id = time.monotonic(), secrets.token_hex(8)
        with logs.context(request_id=request_id, address=client_address(request)):
            response = get_response(request)
            if response.status_code >= 400 or not request.path.startswith((settings.STATIC_URL, "/healthz")):
                # No query: it may hold an OAuth code, or words from a private repository.
                fields = {"method": request.method, "path": request.path[:300], "status": response.status_code}
                # Only if the view has looked it up, as the database may be what failed.
                user_id = getattr(vars(request).get("_cached_user"), "pk", None)
                seconds = round(time.monotonic() - started, 3)
                logger.info("Request", extra={**fields, "user_id": user_id, "seconds": seconds})
        response.headers["X-Request-ID"] = request_id
        return response

    return handle


def explain_silent_proxy(get_response: Handler) -> Handler:
    """Without this, such a proxy would send the browser round an endless redirect to HTTPS."""

    def handle(request: HttpRequest) -> HttpResponse:
        headers = request.headers
        if settings.SECURE_SSL_REDIRECT and not request.is_secure() and "X-Forwarded-Proto" not in headers:
            advice = "the reverse proxy must set X-Forwarded-Proto"
            return _plain(f"This site is at {settings.PUBLIC_URL}. If that is what you opened, {advice}.\n", 400)
        return get_response(request)

    return handle


def keep_out_of_caches(get_response: Handler) -> Handler:
    """Pages hold private source, so no proxy may keep one, and a browser must ask before it uses its copy."""

    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return handle


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if is_fragment_request(request):
            # A redirect would be followed, and the sign-in page swapped into the middle of this one.
            return _plain("You are no longer signed in, so nothing was saved. Reload the page to sign in.", 401)
        return super().handle_no_permission(request, view_func)


class UserErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if is_fragment_request(request) and isinstance(exception, UserError | PermissionDenied):
            return _plain(exception, 422 if isinstance(exception, UserError) else 403)
        if not isinstance(exception, UserError):
            return None
        came_from = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(came_from, {request.get_host()}):
            messages.error(request, str(exception))
            return redirect(came_from)
        return render(request, "problem.html", {"problem": str(exception)}, status=422)
