from django.db import models


class Act(models.TextChoices):
    """Each label follows the name of whoever acted. A value starts with its topic, which the page filters by."""

    ADMIN_LINK_ISSUED = "people.admin-link-issued", "made a one-time link"
    ADMIN_LINK_USED = "people.admin-link-used", "became a site admin"
    PASSWORD_CHANGED = "people.password-changed", "changed their password"
    STANDING_CHANGED = "people.standing-changed", "changed a person's standing"
    LET_IN = "people.let-in", "gave a role"
    SHUT_OUT = "people.shut-out", "removed a member"
    INVITED = "people.invited", "made an invitation"
    INVITATION_WITHDRAWN = "people.invitation-withdrawn", "withdrew an invitation"
    INVITATION_USED = "people.invitation-used", "used an invitation"
    ORGANISATION_INVITED = "people.organisation-invited", "invited an organisation"
    ORGANISATION_DROPPED = "people.organisation-dropped", "removed an organisation"
    ACCESS_ENDED = "people.access-ended", "found that access at the forge had ended"

    REPOSITORY_ADDED = "repository.added", "added the repository"
    REPOSITORY_REMOVED = "repository.removed", "removed the repository"
    SETTINGS_CHANGED = "repository.settings-changed", "changed settings"
    CREDENTIAL_CHANGED = "repository.credential-changed", "changed the credential for scans"
    WEBHOOK_SET = "repository.webhook-set", "set up the webhook"
    WEBHOOK_REMOVED = "repository.webhook-removed", "removed the webhook"

    PULL_REQUEST_ASKED = "pull-request.asked", "asked for a pull request"
    PULL_REQUEST_OPENED = "pull-request.opened", "opened a pull request"
    PULL_REQUEST_UPDATED = "pull-request.updated", "updated a pull request"
    PULL_REQUEST_RETRIED = "pull-request.retried", "retried a pull request"
    PULL_REQUEST_ABANDONED = "pull-request.abandoned", "gave up a pull request"
    PULL_REQUEST_MERGED = "pull-request.merged", "saw a pull request merged"
    PULL_REQUEST_CLOSED = "pull-request.closed", "saw a pull request closed"

    FORGE_ADDED = "site.forge-added", "set up a forge"
    FORGE_CHANGED = "site.forge-changed", "changed a forge's application"
    FORGE_REMOVED = "site.forge-removed", "removed a forge"
    JOB_RETRIED = "site.job-retried", "retried a job"
    KEY_ROTATED = "site.key-rotated", "encrypted the secrets under a new key"


class AuditEntry(models.Model):
    """Who did what. It holds names as they were, so that it outlives the person and the repository."""

    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    # Empty for the server itself: a worker, or a command that was run on it.
    username = models.CharField(max_length=150, default="")
    address = models.CharField(max_length=45, default="")
    act = models.CharField(max_length=40)
    repository = models.ForeignKey("Repository", models.SET_NULL, null=True, related_name="audit_entries")
    repository_name = models.CharField(max_length=500, default="")
    detail = models.TextField(default="")

    @property
    def phrase(self) -> str:
        return Act(self.act).label
