"""Prepares the database of a deployment: `python -m tests.support.seeding FORGE_URL REVIEWERS`, with a token as input.

It prints the id and the session of the admin, and then of each reviewer.
"""

import json
import sys

import django
from django.core.management import call_command


def seed(forge_url, token, reviewers):
    from django.test import Client

    from docsreview.forges.values import Grant
    from docsreview.models import User
    from docsreview.services import accounts, forge_setup

    call_command("migrate", verbosity=0)
    admin = User.objects.create_superuser("admin")
    accounts.connect(forge_setup.add_forge("gitea", forge_url, "", ""), Grant(token, "", None), admin)
    for user in (admin, *(User.objects.create_user(f"reviewer-{number}") for number in range(reviewers))):
        client = Client()
        client.force_login(user)
        yield user.pk, client.session.session_key


if __name__ == "__main__":
    django.setup()
    print(json.dumps(list(seed(sys.argv[1], input(), int(sys.argv[2])))))
