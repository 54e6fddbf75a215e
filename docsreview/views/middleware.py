"""What holds for every view: people are signed in, and an error that they can mend is shown to them."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from docsreview.errors import UserError
from docsreview.views.guards import is_fragment_request


def _plain(message: object, status: int) -> HttpResponse:
    """The page's script shows such a reply as a notice."""
    return HttpResponse(str(message), status=status, content_type="text/plain; charset=utf-8")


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
