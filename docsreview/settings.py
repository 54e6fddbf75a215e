"""Django's and Celery's settings. All that differs between sites comes from the environment: see docs/running.md."""

import contextlib
import re
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from docsreview import data_folder, logs
from docsreview.data_folder import variable
from docsreview.engine import limits
from docsreview.errors import UserError

T = TypeVar("T")
# The usual cache of 2 MB spills to disk in the middle of a bulk decision.
_SQLITE_PRAGMAS = "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536"


def _number(name: str, lowest: int, highest: int, usual: T) -> int | T:
    text = variable(name)
    if text and not (text.isdecimal() and len(text) < 10 and lowest <= int(text) <= highest):
        raise UserError(f"{name} must be a whole number from {lowest} to {highest}. Correct it, or unset it.")
    return int(text) if text else usual


def _key(name: str, file_name: str) -> str:
    return variable(name) or data_folder.stored_key(DATA_FOLDER / file_name)


def _site_address(url: str) -> SplitResult:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if re.fullmatch(r"https?://[^\s/?#@]+", url) and parts.hostname and parts.port != 0:
            return parts
    raise UserError("DOCSREVIEW_URL must be an address with no path, such as https://docsreview.example.com.")


def _database(url: str) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_FOLDER / data_folder.DATABASE,
            "CONN_MAX_AGE": 600,
            # A transaction that begins as a reader fails at once, without waiting, when it meets another writer.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": _SQLITE_PRAGMAS},
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise UserError(
            "DATABASE_URL is not a PostgreSQL address. Write postgres://USER:PASSWORD@HOST/NAME, or unset it."
        )
    try:
        database: dict[str, Any] = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        raise UserError("DATABASE_URL cannot be read. Percent-encode any special characters in its password.") from None
    return {**database, "OPTIONS": {"connect_timeout": 10, **database.get("OPTIONS", {})}}


_PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_FOLDER = data_folder.prepare_data_folder()
SECRET_KEY = _key("DOCSREVIEW_SECRET_KEY", data_folder.SECRET_KEY)
ENCRYPTION_KEY = _key("DOCSREVIEW_ENCRYPTION_KEY", data_folder.ENCRYPTION_KEY)
OLD_ENCRYPTION_KEY = variable("DOCSREVIEW_OLD_ENCRYPTION_KEY") or data_folder.read_key(
    DATA_FOLDER / data_folder.OLD_ENCRYPTION_KEY
)
DEBUG = False

PUBLIC_URL = variable("DOCSREVIEW_URL").rstrip("/").lower()
INTERNAL_HOSTS = variable("DOCSREVIEW_INTERNAL_HOSTS").lower().replace(",", " ").split()
SCAN_TIMEOUT_SECONDS = limits.MOST_SECONDS
# How long a job waits for a worker that has gone silent.
LEASE_SECONDS = _number("DOCSREVIEW_LEASE_SECONDS", 2, 3600, 45)
KEEP_SCANS_DAYS = _number("DOCSREVIEW_KEEP_SCANS_DAYS", 0, 36500, 365)
KEEP_AUDIT_DAYS = _number("DOCSREVIEW_KEEP_AUDIT_DAYS", 0, 36500, 730)
# How many reverse proxies a request passes; None leaves that to `client_address`.
PROXY_COUNT = _number("DOCSREVIEW_PROXIES", 0, 9, None)

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    _public = _site_address(PUBLIC_URL)
    ALLOWED_HOSTS.append(re.sub(r":\d+$", "", _public.netloc))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if _public.scheme == "https":
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _public.netloc
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "docsreview",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "social_django",
    "template_partials",
]
MIDDLEWARE = [
    "docsreview.views.middleware.log_requests",
    "docsreview.views.health.answer_checks",
    "docsreview.views.middleware.explain_silent_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "docsreview.views.middleware.keep_out_of_caches",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "docsreview.views.middleware.SignInRequiredMiddleware",
    "docsreview.views.middleware.UserErrorMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "docsreview.urls"
WSGI_APPLICATION = "docsreview.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["template_partials.templatetags.partials", "docsreview.views.template_tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# There are a handful of files and no build step, so nobody has to run collectstatic.
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": _database(variable("DATABASE_URL"))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "docsreview.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# A reviewer may select thousands of rows, and each is a field.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore ports, so Django's usual names would clash with other programs on this host.
SESSION_COOKIE_NAME = "docsreview_session"
CSRF_COOKIE_NAME = "docsreview_csrf"
SESSION_ENGINE = "docsreview.sessions"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
SOCIAL_AUTH_REQUESTS_TIMEOUT = 20
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {"default-src": [SELF], "base-uri": [NONE], "form-action": [SELF], "frame-ancestors": [NONE]}
}

CELERY_BROKER_URL = variable("CELERY_BROKER_URL")
if not CELERY_BROKER_URL:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "docsreview.folder_queue:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_FOLDER / "queue"), "polling_interval": 0.1}
    CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_IMPORTS = ["docsreview.tasks", "docsreview.hosting.celery_hooks"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "upkeep"
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {
    name: {"exchange": name, "routing_key": name} for name in ("scans", "links", "publishing", "upkeep")
}
CELERY_TASK_ROUTES = {"scan": {"queue": "scans"}, "probe_links": {"queue": "links"}, "publish": {"queue": "publishing"}}
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_FOLDER / "schedule")
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "sweep", "schedule": min(10, LEASE_SECONDS / 4), "options": {"expires": 10}},
    "poll-pull-requests": {"task": "poll_pull_requests", "schedule": 60, "options": {"expires": 60}},
    "probe-overdue": {"task": "probe_overdue", "schedule": 3600, "options": {"expires": 3600}},
    "start-due-scans": {"task": "start_due_scans", "schedule": 60, "options": {"expires": 60}},
    "sync-organisations": {"task": "sync_organisations", "schedule": 3600, "options": {"expires": 3600}},
    "prune": {"task": "prune", "schedule": 3600, "options": {"expires": 3600}},
    "recheck-access": {"task": "recheck_access", "schedule": 300, "options": {"expires": 300}},
}

LOGGING = logs.configuration()
