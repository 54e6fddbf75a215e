"""The web application, for gunicorn or any other WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

from docsreview.hosting import readiness

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docsreview.settings")
application = get_wsgi_application()
readiness.check_key_if_possible()
