"""Who is let into a repository: its members, invitations by link, and invited organisations."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from docsreview.errors import UserError
from docsreview.models import Repository, Role, User
from docsreview.services import access, invitations
from docsreview.views import throttling
from docsreview.views.forms import MemberForm, NewPersonForm, RoleForm
from docsreview.views.guards import get_repository, person
from docsreview.views.sign_in import public_address, render_with_forges


def _back(request: HttpRequest, repository: Repository) -> HttpResponse:
    """To the members, unless the person has just given up the right to see them."""
    if not access.has_role(person(request), repository, Role.ADMIN):
        return redirect("home")
    return redirect("members", repository.pk)


def _chosen_role(request: HttpRequest, repository: Repository) -> dict[str, Any]:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise UserError("No role was chosen. Choose viewer, reviewer or admin.")
    # A local folder has no forge to ask, so letting somebody in is the explicit grant.
    return {"role": form.cleaned_data["role"], "is_granted": form.cleaned_data["is_granted"] or repository.is_local}


def _page(request: HttpRequest, repository: Repository, new_link: str = "") -> HttpResponse:
    others = User.objects.filter(is_active=True, is_superuser=False).exclude(memberships__repository=repository)
    context = {
        "repository": repository,
        "roles": Role.choices,
        "memberships": repository.memberships.select_related("user", "organisation").order_by(Lower("user__username")),
        "others": others.prefetch_related("accounts__forge").order_by(Lower("username")),
        "invitations": invitations.waiting().filter(repository=repository).order_by("-id"),
        "organisations": repository.organisations.annotate(member_count=Count("memberships")).order_by("name"),
        "new_link": new_link,
    }
    return render(request, "settings/members.html", context)


@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    return _page(request, get_repository(request, repository_id, Role.ADMIN))


@require_POST
def let_in(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    form = MemberForm(request.POST)
    if not form.is_valid():
        raise UserError("Choose a person who has signed in, and a role.")
    user, role = form.cleaned_data["user"], form.cleaned_data["role"]
    access.let_in(repository, user, **_chosen_role(request, repository), by=person(request))
    if access.has_role(user, repository, role):
        messages.success(request, f"{user} now has the {role.label.lower()} role.")
    else:
        messages.warning(
            request,
            f"{user} has the role, but cannot read this private repository at {repository.forge}. "
            'Give them access there, or tick "Without forge access".',
        )
    return _back(request, repository)


@require_POST
def shut_out(request: HttpRequest, repository_id: int, user_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    user, had_credential = get_object_or_404(repository.memberships, user=user_id).user, repository.credential_id
    access.shut_out(repository, user, by=person(request))
    # Now, and not within the hour, so that the admin learns of it.
    if account := user.accounts.filter(forge=repository.forge_id).first():
        invitations.sync(account)
    if kept := repository.memberships.filter(user=user, organisation__isnull=False).values_list("organisation__name"):
        advice = "Take them out of it at the forge, or have a site admin block them."
        messages.warning(request, f"{user} still has a role as a member of {kept[0][0]}. {advice}")
    repository.refresh_from_db(fields=["credential"])
    if had_credential and not repository.credential_id:
        messages.warning(request, f"Scans used the token of {user}. Choose another credential under Scans.")
    return _back(request, repository)


@never_cache
@require_http_methods(["GET", "POST"])
def invite(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    if request.method == "GET":
        return _back(request, repository)
    path = invitations.issue(repository, person(request), **_chosen_role(request, repository))
    # Shown at once and not after a redirect, which would have to keep the link in the session.
    return _page(request, repository, public_address(request, path))


@require_POST
def withdraw(request: HttpRequest, repository_id: int, invitation_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    invitations.withdraw(get_object_or_404(repository.invitations, pk=invitation_id), person(request))
    return _back(request, repository)


@require_POST
def invite_organisation(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    role = _chosen_role(request, repository)["role"]
    invited = invitations.invite_organisation(repository, person(request), request.POST.get("name", ""), role)
    messages.success(request, f"Members of {invited.name} get the {role.label.lower()} role when they sign in.")
    return _back(request, repository)


@require_POST
def drop_organisation(request: HttpRequest, repository_id: int, organisation_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    invitations.drop_organisation(get_object_or_404(repository.organisations, pk=organisation_id), person(request))
    return _back(request, repository)


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token.strip())
    if invitation is None:
        return render(request, "problem.html", {"problem": invitations.SPENT}, status=404)
    repository, is_new = invitation.repository, not request.user.is_authenticated
    form = NewPersonForm(request.POST or None)
    if request.method != "POST" or (is_new and not form.is_valid()):
        needs_forge = repository.is_private and not invitation.is_granted
        context = {"invitation": invitation, "form": form, "needs_forge": needs_forge}
        return render_with_forges(request, "invitation.html", context)
    user = invitations.redeem(invitation, form.save if is_new else lambda: person(request))
    if is_new:
        login(request, user)
    if access.has_role(user, repository, Role.VIEWER):
        response = redirect(repository)
    else:
        advice = f"Connect an account that can read it at {repository.forge}."
        messages.warning(request, f"{repository} is private. {advice}")
        response = redirect("account")
    return throttling.remember_browser(response, user) if is_new else response
