"""What is stored, one module for each noun."""

from docsreview.models.account import Account
from docsreview.models.admin_link import AdminLink
from docsreview.models.audit_entry import Act, AuditEntry
from docsreview.models.decision import Decision, Verdict
from docsreview.models.delivery import Delivery
from docsreview.models.dismissal_rule import DismissalRule, Scope
from docsreview.models.finding import Finding, Presence, State
from docsreview.models.forge import Forge
from docsreview.models.invitation import Invitation, InvitedOrganisation
from docsreview.models.job import Job, JobState
from docsreview.models.key_proof import KeyProof
from docsreview.models.link_check import LinkCheck, ProbedAddress
from docsreview.models.membership import Membership, Role
from docsreview.models.process import Process
from docsreview.models.pull_request import PullRequest, Standing
from docsreview.models.repository import Repository
from docsreview.models.scan import Scan
from docsreview.models.sign_in_attempt import SignInAttempt
from docsreview.models.tally import Fault, Tally
from docsreview.models.user import User

__all__ = [
    "Account",
    "Act",
    "AdminLink",
    "AuditEntry",
    "Decision",
    "Delivery",
    "DismissalRule",
    "Fault",
    "Finding",
    "Forge",
    "Invitation",
    "InvitedOrganisation",
    "Job",
    "JobState",
    "KeyProof",
    "LinkCheck",
    "Membership",
    "Presence",
    "ProbedAddress",
    "Process",
    "PullRequest",
    "Repository",
    "Role",
    "Scan",
    "Scope",
    "SignInAttempt",
    "Standing",
    "State",
    "Tally",
    "User",
    "Verdict",
]
