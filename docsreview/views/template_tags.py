"""Tags and filters that every template has."""

import functools
from datetime import datetime, timedelta

from django import template
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from docsreview.engine.text import printable
from docsreview.models import Account, Repository, User
from docsreview.models.stored_edit import quote_path
from docsreview.views.excerpts import shortened

register = template.Library()
register.filter("shortened", shortened)
register.filter("printable", printable)
register.filter("quoted", quote_path)


@register.simple_tag
@functools.cache
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag
def commit_author(repository: Repository, user: User) -> str:
    account = Account.objects.filter(forge=repository.forge_id, user=user).first()
    return str(account.author) if account else "you, once your forge account is connected"


@register.filter
def ago(moment: datetime) -> str:
    is_recent = timezone.now() - moment < timedelta(minutes=1)
    words = "just now" if is_recent else f"{timesince(moment, depth=1)} ago"
    return format_html('<time datetime="{}" title="{} UTC">{}</time>', moment.isoformat(), f"{moment:%F %R}", words)


@register.filter
def counted(number: int, noun: str) -> str:
    """`3|counted:"fix,fixes"`; a plural that only adds an s can be left out."""
    singular, _, plural = noun.partition(",")
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
