"""Where a forge's webhook delivers."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from docsreview.errors import UserError
from docsreview.models import Repository
from docsreview.services import webhooks

# GitHub sends nothing larger.
MAX_BODY_BYTES = 25 * 2**20


def _answer(text: str, status: int) -> HttpResponse:
    return HttpResponse(f"{text}\n", status=status, content_type="text/plain; charset=utf-8")


@login_not_required
@csrf_exempt
@require_POST
def receive(request: HttpRequest, repository_id: int) -> HttpResponse:
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length[:18]) > MAX_BODY_BYTES:
        return _answer(f"A delivery can have at most {MAX_BODY_BYTES >> 20} MB.", 413)
    repository = Repository.objects.select_related("forge").filter(pk=repository_id).first()
    body = request.read(MAX_BODY_BYTES)
    # The answer is the same for a repository that does not exist.
    if repository is None or not webhooks.is_signed(repository, request.headers, body):
        return _answer("The signature is wrong. Copy the address and the secret from the pull request options.", 403)
    try:
        return _answer(webhooks.receive(repository, request.headers, body), 202)
    except UserError as error:
        return _answer(str(error), 400)
