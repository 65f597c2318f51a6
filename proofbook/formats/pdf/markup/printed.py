"""Nodes for what HTML can say and docutils cannot, and how phrases and blocks are put together."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.latex import LaTeXTranslator

from proofbook.base.writing_systems import CJK_BLOCKS

#: A line may break between any two ideographs, but not before their punctuation.
_PIECE = re.compile(
    rf"\s+|[（「『《“‘]*[{CJK_BLOCKS}][，。、；：！？）」』》”’]*|[^\s{CJK_BLOCKS}]{{1,24}}"
)
_BREAKABLE = nodes.emphasis, nodes.strong, nodes.reference


class line_break(nodes.Inline, nodes.TextElement):
    """It holds a space, for wherever only its text is taken."""


class anchor(nodes.Inline, nodes.Element):
    pass


class styled(nodes.Inline, nodes.TextElement):
    """The argument of a `command`, which is never made from a page's text."""


class environment(nodes.General, nodes.Element):
    """Blocks in the one of this `name`, which takes one `argument`."""


class gap(nodes.Inline, nodes.TextElement):
    """A space that a `command` draws."""


def register(app: Sphinx) -> None:
    app.add_node(line_break, latex=(_visit_line_break, None))
    app.add_node(anchor, latex=(_visit_anchor, None))
    app.add_node(gap, latex=(_visit_gap, None))
    app.add_node(styled, latex=(_visit_styled, lambda self, node: self.body.append("}")))
    app.add_node(environment, latex=(_visit_environment, _depart_environment))


def _visit_line_break(self: LaTeXTranslator, node: nodes.Element) -> None:
    self.body.append(r"\proofbookhtmlbreak{}")
    raise nodes.SkipNode


def _visit_anchor(self: LaTeXTranslator, node: nodes.Element) -> None:
    if not node.get("is_repeated"):
        is_moved = self.in_title or self.in_caption
        self.body.append(self.hypertarget(node["name"], anchor=not is_moved))
    raise nodes.SkipNode


def _visit_gap(self: LaTeXTranslator, node: nodes.Element) -> None:
    self.body.append(
        rf"\proofbookhtmlgap{{{node['kind']}}}" if node.children else r"\proofbookhtmljoin{}"
    )
    raise nodes.SkipNode


def _visit_styled(self: LaTeXTranslator, node: nodes.Element) -> None:
    self.body.append(node["command"] + "{")


def _visit_environment(self: LaTeXTranslator, node: nodes.Element) -> None:
    self.body.append(f"\n\\begin{{{node['name']}}}{{{node['argument']}}}\n")


def _depart_environment(self: LaTeXTranslator, node: nodes.Element) -> None:
    self.body.append(f"\n\\end{{{node['name']}}}\n")


def new_line() -> line_break:
    return line_break("", " ")


def is_block(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and node.get("is_block", False)


def block(node: nodes.Element) -> nodes.Element:
    """An image, a link or a target may be either, so its class cannot tell."""
    node["is_block"] = True
    return node


def calls_footnote(node: nodes.Node) -> bool:
    return node.next_node(nodes.footnote_reference, include_self=True) is not None


def _is_blank(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Text) and not node.strip(" \n")


def trimmed(phrase: Iterable[nodes.Node]) -> list[nodes.Node]:
    """Without the spaces and breaks at its ends, which TeX would give an empty line."""
    kept = list(phrase)
    shown = [n for n, e in enumerate(kept) if not (_is_blank(e) or isinstance(e, line_break | gap))]
    return kept[shown[0] : shown[-1] + 1] if shown else []


def as_blocks(content: Iterable[nodes.Node]) -> list[nodes.Node]:
    found: list[nodes.Node] = []
    for are_blocks, run in groupby(content, is_block):
        if are_blocks:
            found += run
        elif phrase := trimmed(run):
            is_unseen = all(isinstance(each, anchor) or _is_blank(each) for each in phrase)
            holder = nodes.container() if is_unseen else nodes.paragraph()
            holder.extend(phrase)
            found.append(block(holder))
    return found


def as_phrase(content: Iterable[nodes.Node]) -> list[nodes.Node]:
    """For where there can be no block: each takes a line."""
    content = list(content)
    if not any(map(is_block, content)):
        return content
    found: list[nodes.Node] = []
    for part in (part for each in as_blocks(content) for part in _phrases(each)):
        found += [new_line()] * bool(found and part) + part
    return found


def _phrases(node: nodes.Node) -> Iterator[list[nodes.Node]]:
    if isinstance(node, nodes.math_block):
        yield [nodes.math("", node.astext())]
    elif isinstance(node, nodes.Inline | nodes.Text):
        if isinstance(node, nodes.Element):
            node["is_block"] = False
        yield [node]
    elif isinstance(node, nodes.TextElement):
        yield [] if isinstance(node, nodes.Invisible) else list(node.children)
    else:
        yield from (part for child in node.children for part in _phrases(child))


def wrapped(
    content: Iterable[nodes.Node], wrap: Callable[[list[nodes.Node]], list[nodes.Node]]
) -> list[nodes.Node]:
    """HTML lets a style or a link hold blocks. Here it goes round the words of each."""
    found: list[nodes.Node] = []
    for are_blocks, group in groupby(content, is_block):
        run = list(group)
        found += run if are_blocks or all(map(_is_blank, run)) else wrap(run)
        for each in run if are_blocks else ():
            for text in list(each.findall(nodes.paragraph)):
                text[:] = wrap(list(text.children))
    return found


def ruled(kind: str, phrase: Iterable[nodes.Node]) -> list[nodes.Node]:
    """Underlined, struck or marked word by word, so that lines still break in any script."""
    found: list[nodes.Node] = []
    for node in phrase:
        if isinstance(node, nodes.Text):
            pieces = _PIECE.findall(node.astext())
            for before, piece in zip([" ", *pieces], pieces, strict=False):
                if piece.isspace():
                    found.append(gap("", " ", kind=kind))
                else:
                    found += [gap()] * (not before.isspace())
                    found.append(styled("", piece, command=rf"\proofbookhtmlruled{{{kind}}}"))
        elif isinstance(node, line_break | anchor | gap | nodes.raw):
            found.append(node)
        elif isinstance(node, _BREAKABLE) or type(node) is nodes.inline or _is_plain_style(node):
            assert isinstance(node, nodes.Element)
            node[:] = ruled(kind, list(node.children))
            found.append(node)
        elif calls_footnote(node):
            found.append(node)
        else:
            found.append(styled("", "", node, command=rf"\proofbookhtmlboxed{{{kind}}}"))
    return found


def _is_plain_style(node: nodes.Node) -> bool:
    return isinstance(node, styled) and "{" not in node["command"]
