"""Lists and translates the comments of shown code, and the phrases that proofs print."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from heapq import merge
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx import addnodes, highlighting
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import traverse_parent

from proofbook.base.faults import Fault
from proofbook.sphinxext.directives.nodes import as_printed, generated, proof
from proofbook.sphinxext.freshness import note_file
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.marks import marks_of
from proofbook.sphinxext.translate.page import find, with_home
from proofbook.translations.code.files import Translate, file_listing, script_listing
from proofbook.translations.message import SKIPPED, Listing, Message, Shows
from proofbook.translations.refusals import refusal

if TYPE_CHECKING:
    from proofbook.measuring import Proof

_LISTING = "listing"


class FindListings(SphinxTransform):
    default_priority = 19  # before translating, which may replace a whole block

    def apply(self, **kwargs: Any) -> None:
        if not self.config.proofbook_translate_comments:
            return
        # Sphinx gives a block these only when it is written.
        language, threshold = self.config.highlight_language, sys.maxsize
        for node in self.document.findall(nodes.Element):
            if isinstance(node, addnodes.highlightlang):
                language, threshold = node["lang"], node["linenothreshold"]
            elif _is_code(node):
                code, is_session = node.astext(), isinstance(node, nodes.doctest_block)
                own = node.get("language", "pycon" if is_session else language)
                is_numbered = node.get("linenos", code.count("\n") >= threshold - 1)
                if threshold < sys.maxsize:
                    node["linenos"] = is_numbered
                node[_LISTING] = Listing(code, _known_as(own), is_numbered=bool(is_numbered))


def _known_as(language: str) -> str:
    """A book may have given one of Pygments' lexers a name of its own."""
    lexer = highlighting.lexers.get(language) or highlighting.lexer_classes.get(language)
    return str(next(iter(getattr(lexer, "aliases", ())), language))


def _is_code(node: nodes.Element) -> bool:
    """Not a parsed literal, nor what a notebook's cell has printed."""
    if not isinstance(node, nodes.literal_block | nodes.doctest_block):
        return False
    is_other = (
        each.get("nb_element") == "cell_code_output" or isinstance(each, nodes.system_message)
        for each in traverse_parent(node)
    )
    return node.rawsource == node.astext() and not any(is_other)


class TranslateCode(SphinxTransform):
    default_priority = 45  # once every proof is on the page, with its record

    def apply(self, **kwargs: Any) -> None:
        self.page, self.edition = current_page(self.env), edition_of(self.config)
        self.found: list[Message] = []
        if not (self.config.proofbook_translate_comments or self.page.proofs):
            return
        for node in list(self.document.findall(nodes.Element)):
            if _LISTING in node:
                node[_LISTING] = node[_LISTING]._replace(context=marks_of(node).context)
                translate = self._list(node, node[_LISTING])
                if node.astext() == node[_LISTING].code:  # or its own translation has replaced it
                    self._show(node, node[_LISTING], translate)
            elif isinstance(node, proof) and (script := self.edition.book.proofs.get(node["name"])):
                self._output(node, script)
                if self.config.proofbook_translate_comments:
                    self._script(node, script)
        self.page.messages = list(merge(self.page.messages, self.found, key=lambda m: m.line))

    def _translator(
        self, beside: nodes.Element, messages: list[Message], is_seen: bool = True
    ) -> Translate:
        marks = marks_of(beside)
        messages = [] if marks.is_skipped else [replace(m, note=marks.note) for m in messages]
        self.found += (with_home(self.env, each) for each in messages)
        for each in messages if "anchor" in beside else ():
            self.page.outline.sections.setdefault(each.passage, beside["anchor"])
        texts = {}
        for each in messages if self.edition.translated else ():
            texts[each.key, each.dialect] = text = find(self.env, each).text
            self.page.translated += is_seen and text is not None
            self.page.untranslated += is_seen and text is None
        return lambda message: texts.get((message.key, message.dialect))

    def _comments(self, listing: Listing) -> list[Message]:
        """Those of a file are kept, since lexing its scripts is much of reading a page."""
        from proofbook.translations.code.listings import messages_of

        if not listing.file:
            return messages_of(listing)
        whole = listing._replace(lines=None)
        return self.edition.cache.remember(
            f"comments {listing.file}", repr(whole), partial(messages_of, whole)
        )

    def _list(self, beside: nodes.Element, listing: Listing, is_seen: bool = True) -> Translate:
        _, path, line = use_at(beside, "")
        messages = [replace(each, path=path, line=line) for each in self._comments(listing)]
        if messages and self.edition.extracting:
            self.page.listings.append(listing)
        return self._translator(beside, messages, is_seen)

    def _show(self, node: nodes.Element, listing: Listing, translate: Translate) -> None:
        from proofbook.translations.code.listings import translated

        make = partial(translated, listing, translate)
        if listing.file:
            slot = f"listing {self.edition.language.folder} {listing.file} {listing.lines}"
            key = repr([listing, *map(translate, self._comments(listing))])
            make = partial(self.edition.cache.remember, slot, key, make)
        shown = make()
        node[_LISTING], node["comments"] = listing, shown.passages
        node.rawsource, node[:] = shown.text, [nodes.Text(shown.text)]
        if marked := (node.get("highlight_args") or {}).get("hl_lines"):
            lines = {n + 1 for at in marked for each in shown.lines[at - 1 : at] for n in each}
            node["highlight_args"] = node["highlight_args"] | {"hl_lines": sorted(lines)}
        place = use_at(node, "").path  # by which included code finds its home
        refused = (find(self.env, replace(each, path=place)) for each in shown.refused)
        self.page.faults += (refusal(each, listing) for each in refused)

    def _script(self, node: proof, script: Proof) -> None:
        whole = script_listing(script)
        if marks_of(node).is_skipped:
            whole = whole._replace(context=SKIPPED)
        translate = self._list(node, whole)
        for block in _blocks(node, "proof-excerpt"):
            self._show(block, whole._replace(lines=node["excerpt"]), translate)
        for block in _blocks(node, "proof-source"):
            self._show(block, whole, translate)
        if script.faults:
            return
        from proofbook.measuring.stage import Stage

        # An EPUB prints these. The record lists them too, but a catalog must not depend on it.
        proofs = self.edition.book.proofs
        stage = Stage(script, proofs.root, proofs.modules, [])
        for path in sorted({*stage.local, *stage.inputs}):
            note_file(self.env, path)
            if listing := file_listing(path):
                self._list(node, listing, is_seen=False)

    def _output(self, node: proof, script: Proof) -> None:
        is_automatic, (_, path, line) = self.config.proofbook_translate_output, use_at(node, "")
        if (not is_automatic and "translate" not in node) or marks_of(node).is_skipped:
            return
        from proofbook.translations.code import outputs, phrases

        try:
            options = {"listed": node.get("translate", ""), "kept": node.get("keep")}
            found = phrases.phrases_of(script, is_automatic, **options)
        except phrases.BadPhrase as error:
            self.page.faults.append(Fault(path, line, f"{script.path.name}: {error}"))
            return
        found = [each._replace(context=marks_of(node).context) for each in found]
        self.page.outputs.append(shows := Shows(script.name, path, line, found))
        messages = [phrases.message_of(each, script.name, path, line) for each in found]
        translate = self._translator(node, messages)
        record = None if self.edition.extracting else self.edition.book.proofs.record(script.name)
        if record is None:
            return
        self.page.faults += outputs.absent(record.output, shows)
        for block in _blocks(node, "proof-output"):
            if shown := outputs.translated(block.astext(), script.name, found, translate):
                _ = self.edition.words
                label = generated(_("The output as printed"), "proof-label")
                printed = as_printed("", label, block.deepcopy(), name=script.name)
                printed["classes"].append("as-printed")
                node.insert(node.index(block) + 1, printed)
                block.rawsource, block[:] = shown.text, [nodes.Text(shown.text)]
                block["classes"].append("proof-translated")
                block["phrases"] = shown.passages
                self.page.reworded.append(script.name)


def _blocks(node: proof, name: str) -> Iterator[nodes.literal_block]:
    """Those of this proof, and not of one in its caption."""
    for block in list(node.findall(nodes.literal_block)):
        if name in block["classes"] and next(iter(traverse_parent(block, proof))) is node:
            yield block
