"""Signing in at a forge. social-auth runs the OAuth exchange, with its state and PKCE checks."""

from typing import Any

from social_core.backends.oauth import BaseOAuth2PKCE
from social_core.strategy import BaseStrategy

from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Grant


class Handshake(BaseOAuth2PKCE[Any]):
    """A backend for a forge that is set up in the database rather than in Django's settings."""

    REDIRECT_STATE = False

    def __init__(
        self, strategy: BaseStrategy[Any], callback: str, name: str, client: ForgeClient, secrets: tuple[str, str]
    ) -> None:
        self.name = name
        self._client = client
        self._secrets = secrets
        super().__init__(strategy, callback)

    def authorization_url(self) -> str:
        return self._client.url + self._client.authorize_path

    def access_token_url(self) -> str:
        return self._client.url + self._client.token_path

    def get_key_and_secret(self) -> tuple[str, str]:
        return self._secrets

    def get_scope(self) -> list[str]:
        return list(self._client.scopes)

    def do_auth(self, access_token: str, *arguments: Any, **options: Any) -> Grant:
        # Takes the place of social-auth's pipeline, which would store the tokens in clear.
        return Grant.parse(options["response"])
