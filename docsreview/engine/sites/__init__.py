"""One file for each renderer, and which of them a repository uses."""

from docsreview.engine.links.files import Files
from docsreview.engine.sites import gitea
from docsreview.engine.sites.docusaurus import Docusaurus
from docsreview.engine.sites.github import GitHub
from docsreview.engine.sites.mdbook import MdBook
from docsreview.engine.sites.mkdocs import MkDocs
from docsreview.engine.sites.other import OtherSite
from docsreview.engine.sites.site import Site
from docsreview.engine.sites.sphinx import Sphinx
from docsreview.engine.sites.vitepress import VitePress

GENERATORS: tuple[type[Site], ...] = (MkDocs, Sphinx, Docusaurus, VitePress, MdBook, OtherSite)


def forge_of(files: Files) -> GitHub:
    host = (files.repository.tree.web_url or "//").split("/")[2]
    is_gitea = gitea.HOSTS.search(host) or ("github" not in host and {".gitea", ".forgejo"} & files.folders)
    return gitea.Gitea(files, "") if is_gitea else GitHub(files, "")


def sites_of(files: Files) -> list[Site]:
    """The innermost first."""
    return sorted((site for kind in GENERATORS for site in kind.detect(files)), key=lambda site: -len(site.root))
