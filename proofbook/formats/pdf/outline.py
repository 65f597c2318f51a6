"""Headings and numbers. LaTeX counts nothing: it prints the numbers that the web shows."""

from __future__ import annotations

from functools import cached_property
from itertools import chain, takewhile
from typing import Any, cast

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import clean_astext
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.shared.contents import chapter_label, dotted, part_of
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.numbering import letter
from proofbook.sphinxext.state import edition_of

logger = logging.getLogger(__name__)

_COUNTERS = {"figure": "figure", "table": "table", "code-block": "literalblock"}


class ReachIndex(SphinxPostTransform):
    """Sphinx links only to the pages that it has put into the document."""

    default_priority = 5  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        builder: Any = builder_of(self.env)
        if any(index["entries"] for index in self.document.findall(addnodes.index)):
            builder.docnames.add("genindex")


class WarnOfOrphans(SphinxPostTransform):
    """Sphinx warns of a page in no toctree, unless it is marked as an orphan."""

    default_priority = 5

    def run(self, **kwargs: Any) -> None:
        env, builder = self.env, cast(Any, builder_of(self.env))
        used = {*builder.docnames, *env.files_to_rebuild, *chain(*env.included.values())}
        used.update(document[0] for document in self.config.latex_documents)
        for name in sorted(env.found_docs - used):
            if "orphan" in env.metadata[name]:
                problem = "the PDF leaves this out; list it in a toctree or in latex_appendices"
                logger.warning(problem, location=(name, 1), type="proofbook", subtype="orphan")


class OutlineTranslator(LaTeXTranslator):
    _letters_given = 0

    def visit_title(self, node: nodes.Element) -> None:
        section = node.parent
        if not isinstance(section, nodes.section):
            super().visit_title(node)
        elif self.this_is_the_title:
            self._open_front_page(node)
        else:
            level = self.sectionnames[min(self.sectionlevel, len(self.sectionnames) - 1)]
            number = self.section_number(section, self.curfilestack[-1])
            if isinstance(section.parent, nodes.document) and section.parent.parent:
                number = number or self._next_letter()  # a page of `latex_appendices`
            label = self._part_label(number) if level == "part" else self.chapter_label(number)
            self.body.append(self.numbered(level, number, label))
            super().visit_title(node)

    def visit_compound(self, node: nodes.Element) -> None:
        has_chapters = self.sectionnames[self.top_sectionlevel] == "chapter"
        if (part := part_of(node)) and has_chapters and node.next_node(addnodes.start_of_file):
            label, title = map(self.encode, part if part[1] else part[::-1])
            self.body.append(f"\n\\proofbookpart{{{label}}}{{{title}}}\n")

    def depart_compound(self, node: nodes.Element) -> None:
        if part_of(node):
            self.body.append("\n\\proofbookendpart\n")

    def visit_section(self, node: nodes.Element) -> None:
        if node in self._preface:
            self.sectionlevel += 1
        super().visit_section(node)

    def depart_section(self, node: nodes.Element) -> None:
        super().depart_section(node)
        if node in self._preface:
            self.sectionlevel -= 1

    def visit_caption(self, node: nodes.Element) -> None:
        self.number_item(node.parent)
        super().visit_caption(node)

    def visit_number_reference(self, node: nodes.Element) -> None:
        """Sphinx has the text already. Asking LaTeX for it would cost another pass."""
        if refid := node.get("refid"):
            target = f"{self.curfilestack[-1]}:{refid}"
        else:
            target = node.get("refuri", "")[1:].replace("#", ":")
        text = self.encode(node.astext()).replace(" ", "~", 1)
        self.body.append(rf"{self.hyperlink(target)}\sphinxcrossref{{{text}}}}}}}")
        raise nodes.SkipNode

    def number_item(self, node: nodes.Element) -> None:
        kind = self.builder.env.domains.standard_domain.get_enumerable_node_type(node)
        pages = self.builder.env.toc_fignumbers
        if kind in _COUNTERS and node["ids"]:
            number = pages.get(self.curfilestack[-1], {}).get(kind, {}).get(node["ids"][0])
            if number:
                self.body.append(rf"\proofbookitem{{{_COUNTERS[kind]}}}{{{dotted(number)}}}")

    def numbered(self, level: str, number: str, label: str) -> str:
        """Comes before a heading. With no number, the heading has none."""
        return rf"\proofbooknumber{{{level}}}{{{number}}}{{{self.encode(label)}}}" + "\n"

    def chapter_label(self, number: str) -> str:
        _ = edition_of(self.config).words
        usual = _("Chapter {number}").replace("{number}", number) if number else ""
        return chapter_label(self.config, number) or usual

    def _part_label(self, number: str) -> str:
        _ = edition_of(self.config).words
        return _("Part {numeral}").replace("{numeral}", number) if number.isdigit() else number

    def _next_letter(self) -> str:
        numbers = self.builder.env.toc_secnumbers.values()
        taken = {n[0] for page in numbers for n in page.values() if n and isinstance(n[0], str)}
        self._letters_given += 1
        return letter(len(taken) + self._letters_given)

    def section_number(self, section: nodes.Element, docname: str) -> str:
        numbers = self.builder.env.toc_secnumbers.get(docname, {})
        anchor = f"#{section['ids'][0]}" if section["ids"] else ""
        is_page = not isinstance(section.parent, nodes.section)
        return dotted(numbers.get(anchor) or (numbers.get("") if is_page else ()))

    def _open_front_page(self, title: nodes.Element) -> None:
        """Sphinx would drop the title, and leave the text under no heading."""
        self.this_is_the_title = 0
        self.elements["title"] = self.elements["title"] or self.encode(title.astext())
        if _has_own_text(title.parent):
            level = self.sectionnames[max(self.top_sectionlevel, 1)]  # never a part
            self.body += [self.numbered(level, "", ""), f"\\{level}{{"]
            has_chapters = any(self.document.findall(addnodes.start_of_file))
            if has_chapters and clean_astext(title) == self.config.project:
                _ = edition_of(self.config).words
                self.body.append(self.encode(_("Preface")))
            else:
                self.in_title = 1
                for child in title.children:
                    child.walkabout(self)
                self.in_title = 0
            self.body.append("}\n")
        self.body.append(self.hypertarget_to(title.parent, anchor=True))
        raise nodes.SkipNode

    @cached_property
    def _preface(self) -> set[nodes.Node]:
        """The parts of the front page that come before every chapter."""
        pages = (each for each in self.document.children if isinstance(each, nodes.section))
        return {
            part
            for page in filter(_has_own_text, pages)
            for part in takewhile(_is_no_chapter, page.children)
        }


def _is_no_chapter(part: nodes.Node) -> bool:
    return not any(part.findall(addnodes.start_of_file))


def _has_own_text(page: nodes.Element) -> bool:
    for child in page.children[1:]:
        if any(child.findall(addnodes.start_of_file)):
            return False
        if not isinstance(child, nodes.Invisible | nodes.raw) and child.astext().strip():
            return True
    return False
