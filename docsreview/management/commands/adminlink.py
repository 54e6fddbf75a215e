from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from docsreview.errors import UserError
from docsreview.services import admin_links


class Command(BaseCommand):
    help = "Print a one-time link that creates an admin, or lets a person choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", default="", help="who is locked out; leave out for a new admin")
        parser.add_argument("--port", type=int, default=8000, help="the port that docsreview serves on")

    def handle(self, *arguments: Any, username: str, port: int, **options: Any) -> None:
        try:
            path = admin_links.issue(username)
        except UserError as error:
            raise CommandError(str(error)) from None
        self.stdout.write((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + path)
