"""References by name: Markdown's labels, reStructuredText's targets, and Sphinx's labels."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from docsreview.engine.links.files import ancestors, folder_of, joined
from docsreview.engine.links.page import Link, normal_name
from docsreview.engine.links.repair import Repair
from docsreview.engine.links.resolver import Resolver, is_template
from docsreview.engine.regexes import regex
from docsreview.engine.sites.site import letters_of
from docsreview.engine.sites.sphinx import BUILT_IN_PAGES, Sphinx

# A label that an extension or another project may define.
_FOREIGN_LABELS = r"intersphinx|breathe|exhale|autoapi|apidoc|argparse|click|def setup|sys\.path.*ext"
_ADDED_TO_EACH_PAGE = r'rst_(?:epi|pro)log\b(?! *= *r?""")|include::'
_CODE_LIKE = regex(r"""[`"'$=,:^*\\<>{}|+]|^\W|^.$|\w\.\w+\.\w|\(\)|^\d+-\d+$|^[a-zA-Z]-[a-zA-Z]""")
_MOST_COMPARED = 5000
_MOST_SITES = 100
_MOST_INCLUDED = 1000


class Undefined(NamedTuple):
    source: str
    link: Link
    message: str
    cause: str
    repairs: list[Repair]


def near_names(written: str, names: Collection[str], *, cutoff: int = 80) -> list[Repair]:
    if not 0 < len(names) <= _MOST_COMPARED:
        return []

    from rapidfuzz import fuzz, process

    choices = list(names)
    near = [
        name for name, _, _ in process.extract(normal_name(written), choices, scorer=fuzz.ratio, score_cutoff=cutoff)
    ]
    near = [name for name in near if re.findall(r"\d+", name) == re.findall(r"\d+", written)]
    same = [name for name in near if letters_of(name) == letters_of(written)]
    return [Repair(name, same == [name], f"there is {name}") for name in dict.fromkeys((*same, *near))]


class References:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._files = resolver, resolver.files
        self._sphinx_sites = [site for site in resolver.sites if isinstance(site, Sphinx)]
        self._names: dict[str, dict[str, None] | None] = {}

    def undefined(self) -> Iterator[Undefined]:
        judges = {"label": self._markdown_label, "name": self._rst_name, "ref": self._sphinx_label}
        for source, link in self._resolver.links("label", "name", "ref"):
            if (found := judges[link.form](source, link)) and not is_template(source):
                yield found

    def _markdown_label(self, source: str, link: Link) -> Undefined | None:
        page, label = self._files.pages[source], link.text
        readings = self._resolver.readings(source)
        if page.is_open or any(site.resolves_references or shown != source for site, shown in readings):
            return None
        message, cause = f"No definition of [{label}] is on this page", f"{source} {normal_name(label)}"
        is_address = label.startswith(("http://", "https://", "#", "./", "../")) or label.endswith(".md")
        if is_address and link.title != label and " " not in label:
            is_fine = "://" in label or self._resolver.judge(source, link._replace(form="link"), label).state == "fine"
            whole = link._replace(text=f"[{label}]", column=link.column - 1)
            repairs = [Repair(f"({label})", True, "an address goes in parentheses")] if is_fine else []
            return Undefined(source, whole if is_fine else link, message, cause, repairs)
        # Rust's documentation tool reads a label as the name of an item.
        is_rustdoc = re.fullmatch(r"\w+!?", label) and "src/" in source and "cargo.toml" in self._files.by_name
        is_index = label.isdigit() and (link.title.isdigit() or not any(map(str.isdigit, page.names)))
        if _CODE_LIKE.search(label) or is_rustdoc or is_index:
            return None
        # `[docs][fix] Subject` is a pair of tags.
        is_phrase = " " in link.title.strip() and not (link.title.isupper() or link.title[0].isdigit())
        is_phrase &= bool(page.names) or not (" " in label or label.isupper())
        repairs = near_names(label, page.names) if link.title != label else []
        if not (is_phrase or repairs or (page.names and (link.title == label or "`" in link.title))):
            return None
        return Undefined(source, link, message, cause, repairs)

    def _names_around(self, source: str) -> Collection[str] | None:
        """Those of every file that shares a page with `source`. None when one of them cannot be read."""
        if source not in self._names:
            resolver, names = self._resolver, set[str]()
            seen, waiting = {source}, [source]
            self._names[source] = None
            while waiting:
                path = waiting.pop()
                page = self._files.page(path)
                if page is None or len(seen) > _MOST_INCLUDED:
                    return None
                names.update(page.names)
                includes = [link.text for link in page.links if link.form == "include" and link.text[0] != "<"]
                pasted = resolver.included.get(path) or [joined(folder_of(path), text) for text in includes]
                if len(pasted) < len(includes):
                    return None
                # What a shared fragment's other includers define is not on this page.
                around = [*pasted, *(resolver.includers.get(path, ()) if path == source else ())]
                waiting += (each for each in around if each not in seen)
                seen.update(around)
            self._names[source] = dict.fromkeys(sorted(names))
        return self._names[source]

    def _rst_name(self, source: str, link: Link) -> Undefined | None:
        page, name = self._files.pages[source], normal_name(link.text)
        names = self._names_around(source) if source.endswith((".rst", ".rest")) and page.headings else None
        if names is None or name in names or name in self._names_from_elsewhere:
            return None
        shown_by = [site for site, _ in self._resolver.readings(source) if isinstance(site, Sphinx)]
        if any(site.is_inherited or site.mentions(_ADDED_TO_EACH_PAGE) for site in shown_by):
            return None
        repairs = near_names(name, names)
        is_phrase = bool(link.title)
        if not is_phrase:
            repairs = [repair for repair in repairs if " " not in repair.text]
        # A word that ends with an underscore is often a name from the code.
        if not (is_phrase or repairs or name in self._files.labels):
            return None
        return Undefined(source, link, f"No target named {link.text} is on this page", f"{source} {name}", repairs)

    @cached_property
    def _names_from_elsewhere(self) -> set[str]:
        """What the configuration adds to every page, and what docstrings bring into one."""
        texts = "\n".join(site.text for site in self._sphinx_sites)
        configured = {normal_name(name) for name in re.findall(r"\.\. _`?([^:`\n]+)", texts)}
        pages = self._files.pages
        return configured.union(*(page.labels for path, page in pages.items() if path.endswith(".py")))

    @cached_property
    def _labels(self) -> set[str]:
        labels = {*BUILT_IN_PAGES, *self._files.labels}
        if any("autosectionlabel" in site.text or site.is_inherited for site in self._sphinx_sites):
            labels.update(normal_name(text) for page in self._files.pages.values() for text, _, _ in page.headings)
        return labels

    @cached_property
    def _unjudged_labels(self) -> set[str]:
        """Those of generated pages and included fragments, which are read only now that a label is missing."""
        roots = {site.root for site in self._sphinx_sites}
        paths = {path for path in self._files.entries if path.endswith((".rst", ".md", ".inc", ".txt", ".in"))}
        paths = {path for path in paths if not roots.isdisjoint(ancestors(path))} | self._resolver.includers.keys()
        self._files.load_pages(paths)
        return {label for path in paths if (page := self._files.page(path)) for label in page.labels}

    @cached_property
    def _sorted_labels(self) -> list[str]:
        return sorted(self._files.labels)

    def _sphinx_label(self, source: str, link: Link) -> Undefined | None:
        name = normal_name(link.text)
        if not self._sphinx_sites or name in self._labels or ":" in name or name.startswith("sphx_glr"):
            return None
        shown_by = [site for site, _ in self._resolver.readings(source) if isinstance(site, Sphinx)]
        sites = shown_by if link.place == "page" else self._sphinx_sites if link.place == "docstring" else []
        if not sites or name in self._unjudged_labels or name in self._names_from_elsewhere or re.search("[{$]", name):
            return None
        is_open = len(sites) > _MOST_SITES or any(site.is_inherited or site.mentions(_FOREIGN_LABELS) for site in sites)
        repairs = near_names(name, self._sorted_labels, cutoff=90 if is_open else 80)
        if is_open and not repairs:
            return None
        return Undefined(source, link, f"No label is named {link.text}", name, repairs)
