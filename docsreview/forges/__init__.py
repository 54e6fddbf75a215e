"""The forges that we can talk to. A new one is a subclass of `ForgeClient`, and a line here."""

from docsreview.forges.client import ForgeClient
from docsreview.forges.gitea import Gitea
from docsreview.forges.github import GitHub

CLIENTS: dict[str, type[ForgeClient]] = {"github": GitHub, "gitea": Gitea}
