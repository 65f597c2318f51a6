"""A proof that is quoted and never shown is put at the end of the first page that quotes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import traverse_parent

from proofbook.measuring.quoting import proof_names
from proofbook.measuring.tables import Table
from proofbook.sphinxext.directives.nodes import measured, plain, proof
from proofbook.sphinxext.directives.pictures import alt_texts
from proofbook.sphinxext.directives.proof import fill, proof_id
from proofbook.sphinxext.directives.table import SHAPE
from proofbook.sphinxext.freshness import note_record, read_again
from proofbook.sphinxext.pages import Use, current_page, in_book_order, pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.page import find
from proofbook.sphinxext.translate.source import mark_untranslated
from proofbook.translations.message import Message

_ALWAYS = ""


def register(app: Sphinx) -> None:
    app.add_transform(AddUnshownProofs)
    app.connect("env-before-read-docs", _keep_places)
    app.connect("env-updated", _settle_places, priority=103)


def _keep_places(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """They seldom change, so an edited page is seldom read twice."""
    edition_of(app.config).unshown = {name: page.unshown for name, page in pages_of(env).items()}


def _settle_places(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Only when all pages have been read is it known what none of them shows."""
    pages = pages_of(env)
    places: dict[str, list[str]] = {name: [] for name in pages}
    if any(page.cited for page in pages.values()):
        listed = env.collect_relations()
        # Print has only the pages that a toctree lists, so the others cannot stand in for them.
        order = [name for name in in_book_order(env) if name in pages]
        shown = set[str]()
        for group in [n for n in order if n in listed], [n for n in order if n not in listed]:
            for page in map(pages.__getitem__, group):
                shown.update({use.name for use in page.proofs} - set(page.unshown))
            for docname in group:
                cited = pages[docname].cited
                places[docname] = [name for name in cited if name not in shown]
                shown.update(name for name in cited if cited[name] == _ALWAYS)
    edition_of(app.config).unshown = places
    moved = [name for name, page in pages.items() if page.unshown != places[name]]
    read_again(app, moved)
    return moved


class AddUnshownProofs(SphinxTransform):
    default_priority = 40  # after translating, so that no claim is a message, and after quoting

    def apply(self, **kwargs: Any) -> None:
        edition, page = edition_of(self.config), current_page(self.env)
        first, conditions = dict[str, Use](), dict[str, set[str]]()
        for use, condition in self._quotes():
            names = table.proofs if (table := Table.of(use.name)) else proof_names(use.name)
            for name in filter(edition.book.proofs.get, names):
                first.setdefault(name, use)
                conditions.setdefault(name, set()).add(condition)
        for name, found in sorted(conditions.items()):  # in one order for all languages
            page.cited[name] = _ALWAYS if _ALWAYS in found else " or ".join(sorted(found))
        shown = {use.name for use in page.proofs}
        planned = edition.unshown.get(self.env.docname, ())
        page.unshown = [name for name in planned if name in first and name not in shown]
        if not page.unshown:
            return
        parent, place = self._end_of_text()
        for name in page.unshown:
            node: nodes.Element = self._proof(first[name]._replace(name=name))
            if page.cited[name] != _ALWAYS:
                node = addnodes.only("", node, expr=page.cited[name])
            parent.insert(place, node)
            place += 1

    def _quotes(self) -> Iterator[tuple[Use, str]]:
        """Each with the condition under which it is printed."""
        page = current_page(self.env)
        if not page.quotes:
            return
        conditional: dict[str, list[str | None]] = {}
        tables = (each for each in self.document.findall(nodes.table) if SHAPE in each)
        for node in (*self.document.findall(measured), *tables):
            parts = [f"({each['expr']})" for each in traverse_parent(node, addnodes.only)]
            is_unseen = any(traverse_parent(node, nodes.substitution_definition))
            if parts or is_unseen:
                condition = None if is_unseen else " and ".join(parts)
                conditional.setdefault(node.get(SHAPE) or node["expression"], []).append(condition)
        counts = Counter(use.name for use in page.quotes)
        for use in {use.name: use for use in reversed(page.quotes)}.values():
            found = conditional.get(use.name, [])
            if counts[use.name] > len(found):
                yield use, _ALWAYS
            yield from ((use, each) for each in found if each)

    def _end_of_text(self) -> tuple[nodes.Element, int]:
        """Before the notes, and before a toctree, whose pages print where it stands."""
        later = list(self.document.findall(lambda n: isinstance(n, measured | addnodes.toctree)))
        while later and not isinstance(later[0], measured):
            del later[0]
        for toctree in (each for each in later if isinstance(each, addnodes.toctree)):
            holders = traverse_parent(toctree)
            top = next(n for n in holders if isinstance(n.parent, nodes.section | nodes.document))
            return top.parent, top.parent.index(top)
        parent: nodes.Element = self.document
        while True:
            place = len(parent)
            while place and isinstance(parent[place - 1], nodes.footnote | nodes.rubric):
                place -= 1
            if not place or not isinstance(last := parent[place - 1], nodes.section):
                return parent, place
            parent = last

    def _proof(self, use: Use) -> proof:
        edition, name = edition_of(self.config), use.name
        node = proof(name=name, classes=["proof"], ids=[proof_id(name)])
        node.source, node.line = str(use.path), use.line
        self.document.ids[proof_id(name)] = node
        current_page(self.env).proofs.append(use)
        note_record(self.env, name)
        script = edition.book.proofs.get(name)
        if edition.extracting or script is None:
            return node
        for sentence in dict.fromkeys(claim.text for claim in script.claims):
            node += (claim := plain(sentence, "", node))
            if not edition.translated:
                continue
            if text := find(self.env, Message(sentence, use.path, use.line)).text:
                claim.apply_translated_message(sentence, text)
            else:
                mark_untranslated(claim, self.config)
        node.extend(alt_texts(script, node))
        fill(node, script, edition)
        return node
