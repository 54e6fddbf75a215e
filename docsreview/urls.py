"""Every address of the site."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from docsreview.views import (
    activity,
    add_repository,
    forges,
    health,
    home,
    links,
    people,
    pull_requests,
    repository_settings,
    sign_in,
    triage,
)

_REPOSITORY = [
    path("", triage.page, name="triage"),
    path("rows/", triage.rows, name="rows"),
    path("findings/<int:finding_id>/", triage.detail, name="finding"),
    path("decide/", triage.decide, name="decide"),
    path("undo/", triage.undo, name="undo"),
    path("scan/", activity.scan, name="scan"),
    path("scans/<int:scan_id>/", activity.scan_progress, name="scan-progress"),
    path("links/", links.page, name="links"),
    path("links/probing/", links.switch, name="switch-probing"),
    path("activity/", activity.history, name="activity"),
    path("changes/", pull_requests.changes_page, name="changes"),
    path("fixes.patch", pull_requests.patch, name="patch"),
    path("pulls/", pull_requests.create, name="open-pull-request"),
    path("pulls/<int:pull_request_id>/", pull_requests.page, name="pull-request"),
    path("pulls/<int:pull_request_id>/retry/", pull_requests.retry, name="retry-pull-request"),
    path("pulls/<int:pull_request_id>/abandon/", pull_requests.abandon, name="abandon-pull-request"),
    path("settings/", repository_settings.page, name="repository-settings"),
    path("settings/credential/", repository_settings.use_credential, name="use-credential"),
    path("settings/members/", repository_settings.let_in, name="let-in"),
    path("settings/members/<int:user_id>/remove/", repository_settings.shut_out, name="shut-out"),
    path("settings/remove/", repository_settings.remove, name="remove-repository"),
]

urlpatterns = [
    path("", home.page, name="home"),
    path("healthz", health.check, name="health"),
    path("welcome/<str:token>/", sign_in.welcome, name="welcome"),
    path("sign-in/", sign_in.page, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", sign_in.account, name="account"),
    path("auth/<slug:slug>/", sign_in.begin, name="oauth-begin"),
    path("auth/<slug:slug>/callback", sign_in.callback, name="oauth-callback"),
    path("people/", people.page, name="people"),
    path("people/<int:user_id>/", people.set_standing, name="set-standing"),
    path("forges/", forges.page, name="forges"),
    path("forges/new/<slug:kind>/", forges.add, name="add-forge"),
    path("forges/<slug:slug>/", forges.edit, name="edit-forge"),
    path("forges/<slug:slug>/remove/", forges.remove, name="remove-forge"),
    path("add/", add_repository.page, name="add-repository"),
    path("add/<slug:slug>/", add_repository.choices, name="forge-repositories"),
    path("add/<slug:slug>/pick/", add_repository.pick, name="pick-repository"),
    path("repositories/<int:repository_id>/", include(_REPOSITORY)),
]
