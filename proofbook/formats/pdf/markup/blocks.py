"""HTML's paragraphs, lists, tables and figures as docutils' nodes."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from docutils import nodes

from proofbook.formats.pdf.markup import printed
from proofbook.formats.pdf.markup.grid import Cell, table_of
from proofbook.formats.pdf.markup.phrases import Nodes, PhraseConverter
from proofbook.formats.pdf.markup.pictures import notice
from proofbook.formats.pdf.markup.printed import as_blocks, as_phrase, block, trimmed
from proofbook.formats.pdf.markup.source import number, side_of
from proofbook.sphinxext.directives.nodes import proof

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_PLAIN = {"p", "div", "center", "address", "article", "aside", "section", "nav", "main", "header"}
_PLAIN |= {"footer", "hgroup", "fieldset", "dialog", "form", "li", "dd", "figure", "details"}
_INDENTED = {"ul", "ol", "menu", "dir", "dl", "blockquote"}
_DEEPEST_LIST, _DEEPEST_TABLE = 4, 2  # that LaTeX and Sphinx are sure to set
_LABELS = {"summary", "legend", "dt"}
_NUMBERING = {"a": "loweralpha", "A": "upperalpha", "i": "lowerroman", "I": "upperroman"}


class Converter(PhraseConverter):
    def mixed(self) -> Nodes:
        return self.content(self.source.root)

    def phrase(self) -> Nodes:
        return as_phrase(self.mixed())

    def blocks(self) -> Nodes:
        return as_blocks(self.mixed())

    def convert(self, name: str, element: Element) -> Nodes:
        if name in _HEADINGS:
            return self._heading(element)
        if name in _INDENTED and sum(map(_INDENTED.__contains__, self.open)) > _DEEPEST_LIST:
            return self._blocks(element)
        if name in {"ul", "ol", "menu", "dir"}:
            return self._list(element)
        if name == "dl":
            return self._definitions(element)
        if name == "table":
            return self._table(element)
        if name in {"pre", "xmp", "listing", "textarea"}:
            return self._verbatim(element)
        if name == "hr":
            return [block(nodes.transition())]
        if name == "blockquote":
            quoted = self._blocks(element)
            return [block(nodes.block_quote("", *quoted))] if quoted else []
        if name in _LABELS:
            return as_blocks(printed.wrapped(self.content(element), _bold)) or _apart()
        if name == "figcaption":
            return self._caption(element)
        if name in _PLAIN:
            lead = as_blocks([notice(self.source, element)]) if name == "form" else []
            side = side_of(element) or "center" * (name == "figure")
            return lead + _aligned(side, self._blocks(element)) or _apart()
        return super().convert(name, element)

    def _blocks(self, element: Element) -> Nodes:
        return as_blocks(self.content(element))

    def _caption(self, element: Element) -> Nodes:
        def small(phrase: Nodes) -> Nodes:
            return [printed.styled("", "", *phrase, command=r"\proofbookhtmlsmall")]

        return _aligned("center", as_blocks(printed.wrapped(self.content(element), small)))

    def _heading(self, element: Element) -> Nodes:
        """Unnumbered and not in the contents, as on the site."""
        words = trimmed(as_phrase(self.content(element)))
        size = {"h1": "Large", "h2": "large"}.get(element.tag, "normalsize")
        if not words:
            return _apart()
        blocks = _aligned(side_of(element), as_blocks(_bold(words)))
        return _in_environment("proofbookhtmlheading", size, blocks)

    def _verbatim(self, element: Element) -> Nodes:
        was_verbatim, self.is_verbatim = self.is_verbatim, True
        content = self.content(element)
        self.is_verbatim = was_verbatim
        if any(map(printed.is_block, content)):
            return as_blocks(content)
        anchors: Nodes = [each for each in content if isinstance(each, printed.anchor)]
        content = [each for each in content if not isinstance(each, printed.anchor)]
        if all(isinstance(each, nodes.Text) for each in content):
            code = "".join(each.astext() for each in content).rstrip()
            return anchors + [block(nodes.literal_block(code, code, language="none"))] * bool(code)
        return [*anchors, block(nodes.literal_block("", "", *content))]

    def _list(self, element: Element) -> Nodes:
        before, items = self.text(element.text), list[tuple[Element, Nodes]]()
        for child in element:
            if child.tag == "li" and not self.is_unseen(child):
                items.append((child, []))
            # What is in no item, as a list in a list often is, goes with the one before it.
            (items[-1][1] if items else before).extend(self.element(child) + self.text(child.tail))
        found = as_blocks(before)
        step = -1 if "reversed" in element.attrib else 1
        count = number(element.get("start"), len(items) if step < 0 else 1) - step
        for index, (item, content) in enumerate(items):
            last, count = count, number(item.get("value"), count + step)
            if element.tag != "ol":
                found += [block(nodes.bullet_list())] * (not index)
            elif not index or count != last + 1:
                kind = _NUMBERING.get(element.get("type", ""), "arabic") if count > 0 else "arabic"
                found.append(block(nodes.enumerated_list(enumtype=kind, start=count)))
            holder = found[-1]
            assert isinstance(holder, nodes.Element)
            holder += nodes.list_item("", *as_blocks(content))
        return found

    def _definitions(self, element: Element) -> Nodes:
        entries: list[tuple[Nodes, Nodes]] = [([], self.text(element.text))]
        for child in element:
            is_group = child.tag == "div" and not self.is_unseen(child)
            entries[-1][1].extend(self.text(child.text) if is_group else [])
            for part in child if is_group else [child]:
                if part.tag == "dt" and not self.is_unseen(part):
                    term = self.styled(part, self.content(part))
                    entries.append((self.anchors(part) + trimmed(as_phrase(term)), []))
                else:
                    entries[-1][1].extend(self.element(part))
                entries[-1][1].extend(self.text(part.tail))
            entries[-1][1].extend(self.text(child.tail) if is_group else [])
        items = [
            nodes.definition_list_item(
                "", nodes.term("", "", *term), nodes.definition("", *as_blocks(content))
            )
            for term, content in entries[1:]
        ]
        return as_blocks(entries[0][1]) + [block(nodes.definition_list("", *items))] * bool(items)

    def _table(self, table: Element) -> Nodes:
        found, place = Nodes(), self.source.place(table)
        groups: list[tuple[str, list[list[Cell]]]] = []
        for part in (each for each in table if not self.is_unseen(each)):
            if part.tag == "caption":
                found += self._caption(part)
            elif part.tag in {"thead", "tbody", "tfoot"}:
                rows = [row for row in part if row.tag == "tr" and not self.is_unseen(row)]
                groups.append((part.tag, [self._cells(row) for row in rows]))
        groups.sort(key=lambda group: group[0] == "tfoot")
        blocks = [b for _, rows in groups for row in rows for cell in row for b in cell.blocks]
        is_deep = self.source.tables_around + self.open.count("table") > _DEEPEST_TABLE
        is_one_cell = sum(len(row) for _, rows in groups for row in rows) == 1
        # A table that only lays out a page could not be set with these in it.
        if is_deep or is_one_cell or any(b.next_node(_is_wide, include_self=True) for b in blocks):
            return found + blocks or _apart()
        return found + table_of(groups, place)

    def _cells(self, row: Element) -> list[Cell]:
        cells: list[Cell] = []
        for cell in row:
            if cell.tag in {"td", "th"} and not self.is_unseen(cell):
                content = self.anchors(row) * (not cells) + self.element(cell)
                spans = number(cell.get("colspan"), 1), number(cell.get("rowspan"), 1)
                side = side_of(cell) or side_of(row)
                cells.append(Cell(as_blocks(content), *spans, cell.tag == "th", side))
        return cells


def _bold(phrase: Nodes) -> Nodes:
    return [nodes.strong("", "", *phrase)]


def _is_wide(node: nodes.Node) -> bool:
    is_table = isinstance(node, nodes.table) and "is_html" not in node
    return is_table or isinstance(node, proof | nodes.Admonition | nodes.topic | nodes.sidebar)


def _apart() -> Nodes:
    """An empty block still parts the words before it from those after it."""
    return [block(nodes.container())]


def _aligned(side: str, blocks: Nodes) -> Nodes:
    return _in_environment("proofbookhtmlaligned", side, blocks) if side and blocks else blocks


def _in_environment(name: str, argument: str, blocks: Nodes) -> Nodes:
    return [block(printed.environment("", *blocks, name=name, argument=argument))]
