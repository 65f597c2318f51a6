"""`{measured-table}` makes a table of a record. Its headings are messages, and no cell is."""

from __future__ import annotations

from itertools import groupby
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from proofbook.base.faults import Fault
from proofbook.measuring.quoting import QuoteError, evaluate
from proofbook.measuring.tables import Table
from proofbook.sphinxext.directives.measured import value_node
from proofbook.sphinxext.directives.nodes import generated
from proofbook.sphinxext.freshness import note_record
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.translations.inline.spans import split_target

SHAPE = "measured_table"  # the attribute that holds a table's `Table`, as text


class TableDirective(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = has_content = True
    option_spec: ClassVar[OptionSpec] = {
        "caption": directives.unchanged_required,
        "class": directives.class_option,
        "format": directives.unchanged_required,
        "name": directives.unchanged,
    }

    def run(self) -> list[nodes.Node]:
        table = nodes.table(
            classes=["measured-table", "colwidths-auto", *self.options.get("class", ())]
        )
        self.set_source_info(table)
        lines = (line.strip() for line in self.content)
        blocks = [[*map(split_target, block)] for full, block in groupby(lines, bool) if full]
        if len(blocks) > 2 or not all(target for block in blocks for _, target in block):
            _, path, line = use_at(table, "")
            problem = "write a line `Heading <row.key:spec>` for each column; after an empty line"
            current_page(self.env).faults.append(
                Fault(path, line, f"{problem}, `Name <key>` for each row")
            )
            return []
        columns, rows = [*blocks, [], []][:2]
        targets = ([str(target).strip() for _, target in block] for block in (columns, rows))
        table[SHAPE] = str(
            Table(self.arguments[0], next(targets), next(targets), self.options.get("format", ""))
        )
        if caption := self.options.get("caption"):
            table += self._text(nodes.title, caption, table)
        # Until the rows are made, it holds only what is translated.
        head = _row([self._text(nodes.paragraph, heading, table) for heading, _ in columns])
        body = (_row([self._text(nodes.paragraph, name, table)]) for name, _ in rows)
        table += nodes.tgroup("", nodes.thead("", head), nodes.tbody("", *body), cols=0)
        self.add_name(table)
        return [table]

    def _text(
        self, kind: type[nodes.TextElement], text: str, beside: nodes.Element
    ) -> nodes.Element:
        parts, messages = self.parse_inline(text, lineno=self.lineno)
        node = kind(text, "", *parts, *messages)
        node.source, node.line = beside.source, beside.line
        return node


def _row(cells: list[nodes.Element]) -> nodes.row:
    return nodes.row("", *(nodes.entry("", cell) for cell in cells))


class FillTables(SphinxTransform):
    default_priority = 29  # after translating, and before the values are filled in

    def apply(self, **kwargs: Any) -> None:
        page = current_page(self.env)
        for table in list(self.document.findall(nodes.table)):
            if (shape := Table.of(table.get(SHAPE, ""))) is None:
                continue
            use = use_at(table, str(shape))
            if edition_of(self.config).extracting:
                page.quotes.append(use)
                continue
            for name in shape.proofs:
                note_record(self.env, name)
            try:
                self._fill(table, shape)
            except QuoteError as error:
                page.faults.append(Fault(use.path, use.line, str(error)))

    def _fill(self, table: nodes.table, shape: Table) -> None:
        proofs, group = edition_of(self.config).book.proofs, next(table.findall(nodes.tgroup))
        head, body = next(group.findall(nodes.thead)), next(group.findall(nodes.tbody))
        cells = shape.cells(proofs)
        if not shape.columns:
            head[:] = [_row([generated(key) for key, _ in shape.headed_columns(proofs)])]
        names = dict(
            zip(shape.rows, (next(r.findall(nodes.paragraph)) for r in body.children), strict=True)
        )

        def cell(key: str, expression: str | None) -> nodes.Element:
            if expression is None:
                return names.get(key) or generated(key)
            value = value_node(expression, self.env.docname)
            value.source, value.line = table.source, table.line
            return nodes.paragraph("", "", value)

        body[:] = [_row([cell(key, each) for each in row]) for key, row in cells.items()]
        rows: list[Any] = [*head.children, *body.children]
        for column, expressions in enumerate(zip(*cells.values(), strict=True)):
            if all(
                each and not isinstance(evaluate(proofs, each)[1], str | bool)
                for each in expressions
            ):
                for row in rows:
                    row[column]["classes"].append("text-right")
        group["cols"] = len(rows[0])
        group[:0] = [nodes.colspec(colwidth=1) for _ in rows[0]]
