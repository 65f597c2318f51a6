"""The HTML of a proof."""

from __future__ import annotations

import html
import json
import re
from typing import Any
from urllib.parse import quote

from docutils import nodes
from markupsafe import Markup
from sphinx.util.osutil import relative_uri

from proofbook.formats.html.neighbours import neighbours_of
from proofbook.formats.html.proofs.command import commands
from proofbook.formats.html.proofs.quoted import Value, values_of
from proofbook.formats.shared.hypertext import SCRIPTS
from proofbook.formats.shared.translator import SharedTranslator
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.state import edition_of

_TAG = re.compile("<[^>]*>")
_UNFOLDED = 6  # values; a longer list is folded until one of its numbers is clicked
_AFTER_THE_OUTPUT = {"proof-claims", "proof-machine", "proof-unmeasured", "proof-script"}


class ProofTranslator(SharedTranslator):
    def visit_proof(self, node: nodes.Element) -> None:
        """It walks the children itself, to write between them and leave the tree as it is."""
        name, _ = node["name"], self.words
        start = len(self.body)
        is_measured = edition_of(self.config).book.proofs.record(name) is not None
        attributes: dict[str, Any] = {
            "data-proof": name,
            "CLASS": "" if is_measured else "unmeasured",
        }
        self.body.append(self.starttag(node, "div", **attributes))
        head = '<p class="proof-head"><span>{}</span> <a href="#{}">{}</a></p>\n'
        self.add(f'<div class="proof-top">{head}', _("Proof"), quote(proof_id(name)), name)
        self._add_files(name)
        self.body.append("</div>\n")
        has_command = has_values = False
        for child in node.children[:]:
            classes = set(child["classes"] if isinstance(child, nodes.Element) else ())
            if not has_command and "proof-caption" not in classes:
                has_command = True
                self._add_command(name)
            if not has_values and classes & _AFTER_THE_OUTPUT:
                has_values = True
                if proof_id(name) in node["ids"]:
                    self._add_values(name)
            if "proof-script" in classes:
                self.keep_proof(node, start)
            child.walkabout(self)
        raise nodes.SkipChildren

    def keep_proof(self, node: nodes.Element, start: int) -> None:
        """Called once all but its script stands in `body`, from `start` on."""

    def _add_files(self, name: str) -> None:
        proofs, _ = edition_of(self.config).book.proofs, self.words
        downloads = {proofs.file_name(name): _("Download")}
        if proofs.has_bundle(name):
            downloads[f"{name}.zip"] = _("All files (zip)")
        page = self.builder.get_target_uri(self.builder.current_docname)
        self.body.append('<p class="proof-files no-search">')
        for file, label in downloads.items():
            address = relative_uri(page, f"{SCRIPTS}/{quote(file)}")
            self.add('<a href="{0}" download aria-label="{1}: {2}">{1}</a> ', address, label, file)
        self.body.append("</p>")

    def _add_command(self, name: str) -> None:
        proofs, _ = edition_of(self.config).book.proofs, self.words
        if (proof := proofs.get(name)) is None:
            return
        first = _("To run it: {command}")
        if proofs.has_bundle(name):
            first = _("It needs the other files in the zip. Unpack that, and run: {command}")
        phrases = first, _("Or, with its packages: {command}")
        self.body.append('<p class="proof-run no-search">')
        for phrase, command in zip(phrases, commands(proofs, proof), strict=False):
            before, _mark, after = phrase.partition("{command}")
            self.add('<span>{}<code dir="ltr">{}</code>{}</span> ', before, command, after)
        self.body.append("</p>\n")

    def _add_values(self, name: str) -> None:
        edition, _ = edition_of(self.config), self.words
        quotes = neighbours_of(self.builder).quotes.get(name)
        if not (values := list(values_of(edition, name, quotes)) if quotes else []):
            return
        self.add(
            '<div class="proof-quoted no-search"><details{}><summary>{}</summary>\n<ul>{}</ul>'
            "</details></div>\n",
            " open" * (len(values) <= _UNFOLDED),
            _("Values that the book quotes: {count}").format(count=len(values)),
            Markup().join(map(_item, values)),
        )

    def visit_proof_script(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div") + "<details>")
        self._script_start = len(self.body)

    def depart_proof_script(self, node: nodes.Element) -> None:
        proof = edition_of(self.config).book.proofs.get(node["name"])
        listing = "".join(self.body[self._script_start :]).partition("<pre")[2].partition(">")[2]
        self.body.append("</details>")
        # Its comments may be shown translated, and Pygments drops empty lines at either end.
        if proof and html.unescape(_TAG.sub("", listing.rpartition("</pre>")[0])) != proof.source:
            self.body.append(f'<span hidden data-script="{html.escape(proof.source)}"></span>')
        self.body.append("</div>\n")


def _item(value: Value) -> Markup:
    spots = json.dumps(value.spots, ensure_ascii=False, separators=(",", ":"))
    where = Markup(' data-spots="{}"').format(spots) if value.spots else ""
    item = Markup('<li{}><code>{}</code> <bdi data-quoted="{}">{}</bdi></li>')
    return item.format(where, value.key, value.expression, value.text)
