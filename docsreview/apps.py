"""What Django does when it loads the application."""

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class DocsreviewConfig(AppConfig):
    name = "docsreview"

    def ready(self) -> None:
        from docsreview.models import tally_triggers

        pre_migrate.connect(tally_triggers.remove, sender=self)
        post_migrate.connect(tally_triggers.install, sender=self)
