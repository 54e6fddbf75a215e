"""The web addresses that only the network can judge. The engine lists them, and probes none."""

from collections.abc import Sequence

from docsreview.engine.findings import Finding, WebLink
from docsreview.engine.links.addresses import is_placeholder, unescaped
from docsreview.engine.links.extraction import web_links_of
from docsreview.engine.links.resolver import Resolver
from docsreview.engine.markers import markers_of
from docsreview.engine.repository import Repository


def web_links(repository: Repository, rules: Sequence[str]) -> list[WebLink]:
    """`rules` are those that need the network and are not disabled."""
    if not rules:
        return []
    own_urls, links_by_path = repository.shared(Resolver).own_urls, repository.facts(web_links_of)
    markers = repository.each(markers_of, dict.fromkeys(links_by_path))
    found = []
    for path, links in links_by_path.items():
        for _, text, line, column, place, _, is_unused in sorted(links, key=lambda link: (link.line, link.column)):
            if is_unused or own_urls.split(text) or is_placeholder(text) or repository.settings.ignores_url(text):
                continue
            drafts = (Finding("link", rule, path, line, column, text, None, "likely", "", "", place) for rule in rules)
            allowed = filter(repository.settings.allows, drafts)
            heard = [draft.rule for draft in allowed if path not in markers or not markers[path].silence(draft)]
            if heard:
                found.append(WebLink(path, line, column, text, place, unescaped(text), heard))
    return found
