"""The site's forms. They tidy what people type; the services judge it."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm

from docsreview.engine.rules import RULES
from docsreview.errors import UserError
from docsreview.git.addresses import parse_branch, parse_site
from docsreview.models import Repository, Role, User
from docsreview.services import check_settings
from docsreview.services.issues import MAX_LABELS
from docsreview.services.throttle import ThrottledError
from docsreview.views import throttling

MAX_LIST_LENGTH = 100_000
_VERBATIM = {"spellcheck": "false", "autocomplete": "off", "autocapitalize": "none"}


def _parsed(parse: Callable[[Any], Any], value: Any) -> Any:
    try:
        return parse(value)
    except UserError as error:
        raise forms.ValidationError(str(error)) from None


class NewPersonForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


class SignInForm(AuthenticationForm):
    throttled: ThrottledError | None = None
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. "
        "Whoever runs the server can reset a password, with manage.py adminlink NAME.",
    }

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed

    def clean(self) -> dict[str, Any]:
        if self.request is None or self.errors:
            return self.cleaned_data
        try:
            forgive = throttling.attempt(self.request, self.cleaned_data["username"])
        except ThrottledError as error:
            self.throttled = error
            raise forms.ValidationError(str(error)) from None
        cleaned = super().clean()
        forgive()
        return cleaned


class ForgeForm(forms.Form):
    url = forms.CharField(label="Address of the forge", widget=forms.TextInput(_VERBATIM))
    client_id = forms.CharField(
        label="Client ID",
        required=False,
        max_length=300,
        widget=forms.TextInput(_VERBATIM),
        help_text="If you cannot register an application, leave it empty. People then use personal access tokens.",
    )
    client_secret = forms.CharField(
        required=False, max_length=1000, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean(self) -> None:
        has_id, has_secret = (bool(self.cleaned_data.get(name)) for name in ("client_id", "client_secret"))
        if has_secret and not has_id and "client_id" not in self.errors:
            self.add_error("client_id", "Enter the client ID that goes with this secret.")
        elif has_id and not has_secret and not self.initial.get("client_id"):
            self.add_error("client_secret", "Enter the secret that goes with this client ID.")

    def clean_url(self) -> Any:
        return _parsed(parse_site, self.cleaned_data["url"])


class ListField(forms.CharField):
    """A list of strings, typed one on each line."""

    def __init__(self, label: str, help_text: str, example: str, *, of_words: bool = False) -> None:
        widget = forms.Textarea({**_VERBATIM, "rows": 3, "placeholder": example})
        super().__init__(label=label, help_text=help_text, required=False, max_length=MAX_LIST_LENGTH, widget=widget)
        self.of_words = of_words

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text = super().clean(value)
        items = text.replace(",", " ").split() if self.of_words else map(str.strip, text.splitlines())
        return list(dict.fromkeys(filter(None, items)))


class RepositoryForm(forms.Form):
    branch = forms.CharField(
        required=False,
        help_text="Scans read it, and pull requests go into it.",
        widget=forms.TextInput({**_VERBATIM, "placeholder": "The default branch"}),
    )
    exclude = ListField("Paths to leave out", "One on each line, written as in .gitignore.", "docs/archive/")
    include = ListField(
        "Paths to check all the same", "Those that only look vendored, or like test data.", "vendor/ours/"
    )
    words = ListField("Accepted words", "They are never reported as typos.", "referer", of_words=True)
    ignore_urls = ListField(
        "URLs to ignore", "The start of an address on each line; * stands for anything.", "https://*.example.com/"
    )
    disable = forms.MultipleChoiceField(required=False, choices=[(name, name) for name in RULES])

    def __init__(self, repository: Repository, data: Any = None) -> None:
        stored = {key.replace("-", "_"): values for key, values in repository.check_settings.items()}
        super().__init__(data, initial={"branch": repository.branch, **stored})

    def clean_branch(self) -> Any:
        return _parsed(parse_branch, self.cleaned_data["branch"])

    def clean(self) -> None:
        # One key at a time, so that a complaint stands beside its field.
        for key, values in self.check_settings().items():
            try:
                check_settings.validate({key: values})
            except UserError as error:
                self.add_error(key.replace("-", "_"), str(error))

    def check_settings(self) -> dict[str, list[str]]:
        return {
            name.replace("_", "-"): value for name, value in self.cleaned_data.items() if name != "branch" and value
        }


class RoutineForm(forms.Form):
    scan_every_hours = forms.TypedChoiceField(
        label="Scan by itself",
        choices=[(1, "Every hour"), (6, "Every 6 hours"), (24, "Every day"), (168, "Every week"), (0, "Never")],
        coerce=int,
        help_text="Counted from the last scan, whatever started it.",
    )
    issue_labels = forms.CharField(
        label="Labels of documentation issues",
        required=False,
        max_length=1000,
        help_text="Separated by commas. Open issues with any of them are listed under Issues.",
        widget=forms.TextInput(_VERBATIM),
    )

    def __init__(self, repository: Repository, data: Any = None) -> None:
        stored = {"scan_every_hours": repository.scan_every_hours, "issue_labels": ", ".join(repository.issue_labels)}
        super().__init__(data, initial=stored)

    def clean_issue_labels(self) -> list[str]:
        labels = list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["issue_labels"].split(",")))))
        if len(labels) > MAX_LABELS:
            raise forms.ValidationError(f"At most {MAX_LABELS} labels can be followed. Take some out.")
        return labels


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))
    is_granted = forms.BooleanField(required=False)


class MemberForm(RoleForm):
    user = forms.ModelChoiceField(User.objects.filter(is_active=True))
