"""The Celery application, where `celery -A docsreview` looks for it."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docsreview.settings")
app = Celery("docsreview")
app.config_from_object("django.conf:settings", namespace="CELERY")
