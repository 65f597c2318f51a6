"""Notes each page's outline, from which its source text can be shown beside a translation."""

from __future__ import annotations

import gettext
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sphinx
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.locale import _ as sphinx_words
from sphinx.transforms import SphinxTransform

from proofbook.base.languages import Language
from proofbook.sphinxext.compat import heading_slugs
from proofbook.sphinxext.directives.nodes import drawing, plain_message, proof, reference
from proofbook.sphinxext.extraction import catalog_name
from proofbook.sphinxext.pages import current_page, in_book_order, pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.markdown import markdown_parsers
from proofbook.translations.outline import Outline

_FORMATS = {"section": "Section", "figure": "Fig.", "table": "Table", "code-block": "Listing"}
_MATH = "mathjax_config", "mathjax2_config", "mathjax3_config", "mathjax4_config"


def register(app: Sphinx) -> None:
    app.add_transform(NoteSections)
    app.connect("doctree-read", _note_names)


def _is_wanted(env: BuildEnvironment) -> bool:
    edition = edition_of(env.config)
    return edition.translated or edition.extracting


class NoteSections(SphinxTransform):
    default_priority = 25  # after translating, and before labels and references leave the page

    def apply(self, **kwargs: Any) -> None:
        if _is_wanted(self.env):
            self.outline = current_page(self.env).outline
            self.outline.catalog = catalog_name(self.env, self.env.docname)
            self._note(self.document, "", is_sure=True)

    def _note(self, parent: nodes.Element, section: str, is_sure: bool) -> None:
        """A section that a condition may take out of the site is no place to link to."""
        outline = self.outline
        for node in parent.children:
            if not isinstance(node, nodes.Element):
                continue
            if passage := node.get("passage"):
                outline.sections.setdefault(passage, section)
            if isinstance(node, drawing):
                labels = parent.findall(plain_message)
                outline.drawings[node["name"]] = [e["passage"] for e in labels if "passage" in e]
            elif isinstance(node, plain_message) and "svg" in node and passage:
                outline.images.setdefault(node["svg"], []).append(passage)
            elif isinstance(node, reference):
                outline.marks["cite", node["key"]] = str(len(outline.marks) + 1)
            # A label and a printed phrase may have no element, and are shown by what holds them.
            if isinstance(node, nodes.section | nodes.figure | proof) and is_sure and node["ids"]:
                if isinstance(node, proof):
                    node["anchor"] = node["ids"][0]
                self._note(node, node["ids"][0], is_sure)
            elif not isinstance(node, nodes.paragraph):
                is_chosen = isinstance(node, addnodes.only) or node.tagname == "ifconfig"
                self._note(node, section, is_sure and not is_chosen)


def _note_names(app: Sphinx, document: nodes.document) -> None:
    if not _is_wanted(app.env):
        return
    outline = current_page(app.env).outline
    for message in current_page(app.env).messages:
        outline.sections.setdefault(message.passage, "")
    for anchor, node in [("", document.next_node(nodes.section)), *document.ids.items()]:
        for child in node.children if node else ():
            if isinstance(child, nodes.title | nodes.caption) and "passage" in child:
                outline.titles[anchor] = child["passage"]
                break
    for slug, (_line, anchor, _title) in heading_slugs(document).items():
        if anchor in outline.titles:
            outline.titles.setdefault(slug, outline.titles[anchor])
    for note in (*document.autofootnotes, *document.footnotes):
        if note.children and isinstance(note[0], nodes.label):
            outline.marks |= {("footnote", name): note[0].astext() for name in note["names"]}
    for name, definition in document.substitution_defs.items():
        outline.marks["substitution", name] = definition.astext()
    for name in ("version", "release"):
        outline.marks.setdefault(("substitution", name), str(app.config[name]))
    for parser in markdown_parsers(app.env).values():
        for name, value in parser.options["myst_config"].substitutions.items():
            outline.marks["substitution", name] = str(value)


def outline_of(env: BuildEnvironment) -> Outline:
    config, pages, edition = env.config, pages_of(env), edition_of(env.config)
    outline = Outline(
        {name: pages[name].outline for name in in_book_order(env) if name in pages},
        dict(env.domains.standard_domain.anonlabels),
        math={name: value for name in _MATH if (value := getattr(config, name, None))},
        repository=config.proofbook_repository,
        by_model=list(config.proofbook_model_translated),
    )
    for label, (page, anchor) in outline.labels.items():
        sections = env.toc_secnumbers.get(page, {})
        kinds = env.toc_fignumbers.get(page, {}).items()
        found = [(kind, numbers[anchor]) for kind, numbers in kinds if anchor in numbers]
        kind, number = found[0] if found else ("section", sections.get(f"#{anchor}"))
        if number := number or sections.get(""):
            outline.numbers[label] = kind, ".".join(map(str, number))
    for label, (page, place) in env.domains.math_domain.equations.items():
        anchor = nodes.make_id(f"equation-{label}")
        number = env.toc_fignumbers.get(page, {}).get("displaymath", {}).get(anchor)
        parts = ".".join(map(str, number if number and config.math_numfig else [place]))
        outline.numbers[f"eq {label}"] = "eq", config.math_numsep.join(parts.rsplit(".", 1))
    if outline.numbers:
        outline.formats = dict(_formats(env, edition.book.source_language))
        own = config.numfig_format.items()
        outline.formats |= {(edition.language.folder, kind): str(each) for kind, each in own}
    return outline


def _formats(env: BuildEnvironment, language: Language) -> Iterator[tuple[tuple[str, str], str]]:
    """Sphinx has put its own into the edition's language. The author's serve every language."""
    folder = Path(sphinx.package_dir, "locale")
    words = gettext.translation("sphinx", folder, [language.sphinx], fallback=True)
    for kind, given in env.config.numfig_format.items():
        stock = f"{_FORMATS.get(kind, '')} %s"
        is_stock = str(given) == str(sphinx_words(stock))
        yield (language.folder, kind), words.gettext(stock) if is_stock else str(given)
