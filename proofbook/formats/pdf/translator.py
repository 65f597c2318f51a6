"""Writes proofbook's nodes as LaTeX, and Sphinx's own where its way would not do in a book."""

from __future__ import annotations

import os
import re
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import quote

from babel.dates import format_date
from docutils import nodes
from sphinx import addnodes
from sphinx.util import logging
from sphinx.util.nodes import traverse_parent

from proofbook.base.languages import Language
from proofbook.base.writing_systems import columns
from proofbook.formats.pdf import text
from proofbook.formats.pdf.formulas import FormulaTranslator
from proofbook.formats.pdf.index import Index
from proofbook.formats.pdf.listing import CodeTranslator
from proofbook.formats.pdf.nesting import NestingTranslator
from proofbook.formats.pdf.prose import ProseTranslator
from proofbook.formats.pdf.rows import TableTranslator
from proofbook.formats.pdf.scripts import Script, appendix, attachments, scripts_of, with_page
from proofbook.sphinxext.directives.nodes import as_printed, proof_script
from proofbook.sphinxext.state import edition_of

_STYLED_PARAGRAPHS = {
    "proof-label": r"\proofbooklabel",
    "answer-label": r"\proofbooklabel",
    "proof-machine": r"\proofbookmachine",
    "proof-unmeasured": r"\proofbookunmeasured",
}
_PROOF_KEPT_WHOLE = 15  # lines; a longer proof may cross a page, to leave no wide gap before it
_CLAIMS_KEPT_WHOLE = 12
_NUMBERED_NAME = re.compile(r"\w{1,9} \d[\d.]*( \w{1,2})?")  # Part 9, 第 9 部分


class BookTranslator(
    NestingTranslator, ProseTranslator, CodeTranslator, FormulaTranslator, TableTranslator
):
    _appendix_is_written = False

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        return scripts_of(self.document)

    @cached_property
    def _index(self) -> Index:
        return Index(edition_of(self.config).language)

    @cached_property
    def _terms(self) -> dict[str, tuple[str, str | None]]:
        """The index heading and reading of each glossary term, by its id."""
        return {
            anchor: (name, reading)
            for glossary in self.document.findall(addnodes.glossary)
            for index in glossary.findall(addnodes.index)
            for kind, name, anchor, _main, reading in index["entries"]
            if kind == "single"
        }

    def astext(self) -> str:
        edition, config, elements = edition_of(self.config), self.config, self.elements
        self._write_appendix()
        self.body[:0] = attachments(list(self._scripts.values()), self)
        if not (config.today or config.today_fmt):
            elements["date"] = self.encode(_long_date(edition.language))
        terms = self._index.latex(self.encode)
        index = terms and f"\\begin{{proofbookindex}}\n{terms}\n\\end{{proofbookindex}}"
        elements["printindex"] = elements["printindex"].replace(r"\printindex", index)
        elements["contentsname"] = config.latex_elements.get("contentsname", "")
        return super().astext()

    def encode_uri(self, address: str) -> str:
        plain = quote(address, safe="%/:?#@!&'()*+,;=~[]")
        return re.sub("[%#&_]", r"\\\g<0>", plain)

    def visit_compound(self, node: nodes.Element) -> None:
        if first := node.next_node(addnodes.start_of_file):  # which a part's page may come before
            self._before_page(first)
        super().visit_compound(node)

    def visit_start_of_file(self, node: nodes.Element) -> None:
        self._before_page(node)
        super().visit_start_of_file(node)

    def _before_page(self, node: nodes.Element) -> None:
        """The scripts follow the last numbered chapter, and come before a glossary or colophon."""
        if self._scripts and not self._appendix_is_written and len(self.curfilestack) == 1:
            numbered = self.builder.env.toc_secnumbers
            pages = [page["docname"] for page in self.document.findall(addnodes.start_of_file)]
            later = pages[pages.index(node["docname"]) :]
            if numbered.keys() & pages and not numbered.keys() & later:
                self._write_appendix()

    def _write_appendix(self) -> None:
        if self._scripts and not self._appendix_is_written:
            self._appendix_is_written = True
            self.body.extend(appendix(list(self._scripts.values()), self))

    def visit_proof(self, node: nodes.Element) -> None:
        _, script = edition_of(self.config).words, self._scripts[node["name"]]
        labels = self.hypertarget_to(node)
        if node is script.proof:
            labels += rf"\label{{{script.proof_label}}}"
        link = with_page(self.encode(_("script on page {page}")), script.label)
        file = edition_of(self.config).book.proofs.file_name(script.name)
        head = [self.encode(_("Proof")), text.breakable(file), link, labels]
        self._open_box("proofbookproof", *head, str(min(_lines_of(node), _PROOF_KEPT_WHOLE)))
        if len(list(node.findall(nodes.list_item))) <= _CLAIMS_KEPT_WHOLE:
            self.body.append("\\proofbookkeepclaims\n")
        if any("proof-unmeasured" in part["classes"] for part in node.findall(nodes.paragraph)):
            self.body.append("\\proofbookunchecked\n")

    def depart_proof(self, node: nodes.Element) -> None:
        self._close_box("proofbookproof")

    def visit_list_item(self, node: nodes.Element) -> None:
        """A proof's last claim and its machine would be too little for a page of their own."""
        if "proof-claims" in node.parent.parent["classes"] and node is node.parent[-1]:
            self.body.append("\\proofbookkeepclaims\n")
        super().visit_list_item(node)

    def visit_proof_script(self, node: nodes.Element) -> None:
        raise nodes.SkipNode

    def visit_as_printed(self, node: nodes.Element) -> None:
        _, script = edition_of(self.config).words, self._scripts[node["name"]]
        where = self.encode(_("The output as printed is on page {page}"))
        self.body.append(f"\n\\proofbookmachine{{{with_page(where, script.output_label)}}}\n")
        raise nodes.SkipNode

    def visit_answer(self, node: nodes.Element) -> None:
        self._open_box("proofbookanswer")

    def depart_answer(self, node: nodes.Element) -> None:
        self._close_box("proofbookanswer")

    def visit_notice(self, node: nodes.Element) -> None:
        self._open_box("proofbooknotice")

    def depart_notice(self, node: nodes.Element) -> None:
        self._close_box("proofbooknotice")

    def _open_box(self, name: str, *arguments: str) -> None:
        self.no_latex_floats += 1
        self.body.append(f"\n\\begin{{{name}}}" + "".join(f"{{{a}}}" for a in arguments) + "\n")

    def _close_box(self, name: str) -> None:
        self.no_latex_floats -= 1
        self.body.append(f"\n\\end{{{name}}}\n")

    def visit_transition(self, node: nodes.Element) -> None:
        if "footnotes" in node["classes"]:  # they are at the foot of each page instead
            raise nodes.SkipNode
        super().visit_transition(node)

    def visit_paragraph(self, node: nodes.Element) -> None:
        style = next(filter(None, map(_STYLED_PARAGRAPHS.get, node["classes"])), None)
        if style:
            self.body.append(f"\n{style}{{{self.encode(node.astext())}}}\n")
            raise nodes.SkipNode
        super().visit_paragraph(node)

    def visit_reference(self, node: nodes.Element) -> None:
        address = node.get("refuri", "")
        if term := self._terms.get(node.get("refid") or address.partition("#")[2]):
            is_moved = self.in_title or self.in_caption
            if not is_moved and not any(traverse_parent(node, addnodes.glossary)):
                self.body.append(self._index.add("single", term[0], False, term[1]))
        if address and not address.startswith(("#", "%")) and address == node.astext():
            link = rf"\sphinxhref{{{self.encode_uri(address)}}}{{{text.breakable(address)}}}"
            self.body.append(link)
            raise nodes.SkipNode
        if _NUMBERED_NAME.fullmatch(node.astext()):
            for words in list(node.findall(nodes.Text)):
                words.parent.replace(words, nodes.Text(words.replace(" ", "\N{NO-BREAK SPACE}")))
        super().visit_reference(node)

    def visit_glossary(self, node: nodes.Element) -> None:
        if _fits_columns(node):
            self.body.append("\n\\begin{proofbookglossary}\n")

    def depart_glossary(self, node: nodes.Element) -> None:
        if _fits_columns(node):
            self.body.append("\\end{proofbookglossary}\n")

    def visit_enumerated_list(self, node: nodes.Element) -> None:
        if "references" in node["classes"]:
            self.body.append("\n\\begin{proofbookreferences}\n")
        super().visit_enumerated_list(node)

    def depart_enumerated_list(self, node: nodes.Element) -> None:
        super().depart_enumerated_list(node)
        if "references" in node["classes"]:
            self.body.append("\\end{proofbookreferences}\n")

    def visit_index(self, node: nodes.Element) -> None:
        for kind, value, _anchor, main, reading in node["entries"]:
            try:
                self.body.append(self._index.add(kind, value, bool(main), reading))
            except ValueError as error:
                logging.getLogger(__name__).warning(str(error), location=node)
        raise nodes.SkipNode


def _long_date(language: Language) -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    moment = datetime.fromtimestamp(float(epoch), UTC) if epoch else datetime.now()
    # Narrow and non-breaking spaces are missing from many fonts.
    return " ".join(format_date(moment, "long", language.tag.replace("-", "_")).split())


def _fits_columns(glossary: nodes.Element) -> bool:
    parts = (part for each in glossary.findall(nodes.definition) for part in each.children)
    is_prose = all(isinstance(part, nodes.paragraph) for part in parts)
    return is_prose and isinstance(glossary.parent, nodes.section)


def _lines_of(proof: nodes.Element) -> int:
    """About how tall it prints."""
    shown = [part for part in proof.children if not isinstance(part, proof_script | as_printed)]
    blocks = [block.astext() for part in shown for block in part.findall(_is_block)]
    lines = (line for block in blocks for line in block.split("\n"))
    return 5 + sum(1 + columns(line) // 90 for line in lines)


def _is_block(node: nodes.Node) -> bool:
    return isinstance(node, nodes.paragraph | nodes.literal_block)
