"""Finds an author's marks, gives them to the blocks that they stand before, and takes them out.

Markdown's are found among the tokens, since its paragraphs are translated before they are nodes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import cast

from docutils import nodes
from markdown_it.token import Token
from sphinx import addnodes
from sphinx.domains.std import Glossary
from sphinx.environment import BuildEnvironment

from proofbook.sphinxext.compat import around_glossary, locate_comments
from proofbook.sphinxext.nesting import first_line
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import reading_env
from proofbook.sphinxext.translate.marks import UNMARKED, MarkReader, Marks, is_mark, put_marks
from proofbook.sphinxext.translate.rst import is_rst

MARKS = "proofbook_marks"  # in a token's meta, and in the notes on the page being read
_HTML_COMMENT = re.compile(r"<!--++(.*?)(?<!-)--+>", re.DOTALL)
_UNSEEN_TOKENS = {"myst_target", "myst_block_break", "front_matter", "definition"}
#: A notebook's cells are no blocks, so that a mark can reach a cell of code, and a skip can end.
_UNSEEN_TOKENS |= {"nb_cell_markdown_open", "nb_cell_markdown_close", "nb_finalise"}
_UNSEEN_NODES = nodes.comment | nodes.target | nodes.pending | nodes.system_message


def mark_tokens(env: BuildEnvironment, tokens: list[Token], path: Path) -> None:
    """Each gets its marks in `meta`. They are a page's, or those of what a directive holds."""
    around = [cast("Marks", env.current_document.get(MARKS, UNMARKED))]
    if around == [UNMARKED] and not any(map(_may_hold_mark, tokens)):
        return
    reader, kept = MarkReader(current_page(env).faults), []
    for token in tokens:
        place = path, first_line(env) + (token.map[0] if token.map else 0)
        if (comments := _comments(token)) is not None:
            if sum(reader.comment(text, (path, place[1] + below)) for below, text in comments):
                continue
        elif token.type in _UNSEEN_TOKENS:
            pass
        elif token.nesting < 0:
            reader.end_of_blocks()
            around.pop()
        else:
            token.meta[MARKS] = marks = reader.block().within(around[-1])
            around += [marks] * token.nesting
            if token.type == "html_block" and _has_mark(token.content):
                reader.misplaced(place)
        kept.append(token)
    reader.end_of_text()
    tokens[:] = kept


def refuse_inline_marks(env: BuildEnvironment, token: Token, path: Path) -> None:
    if any(c.type == "html_inline" and _has_mark(c.content) for c in token.children or ()):
        line = first_line(env) + (token.map[0] if token.map else 0)
        MarkReader(current_page(env).faults).misplaced((path, line))


def _may_hold_mark(token: Token) -> bool:
    return token.type in {"myst_line_comment", "html_block"}


def _comments(token: Token) -> list[tuple[int, str]] | None:
    """If the token is nothing but comments: each, after the number of lines above it."""
    text = token.content
    if token.type == "myst_line_comment":
        return [(0, "\n".join(line.lstrip("%") for line in text.split("\n")))]
    if token.type != "html_block" or not text.lstrip().startswith("<!--"):
        return None
    if "<!--" in text.rpartition("-->")[2] or _HTML_COMMENT.sub("", text).strip():
        return None
    return [(text.count("\n", 0, each.start()), each[1]) for each in _HTML_COMMENT.finditer(text)]


def _has_mark(html: str) -> bool:
    return any(is_mark(each.lstrip("-")) for each in html.split("<!--")[1:])


@contextmanager
def rendering_marked(env: BuildEnvironment, marks: Marks) -> Iterator[None]:
    """What a directive or a substitution parses meanwhile is under these marks."""
    notes = env.current_document
    outer, notes[MARKS] = notes.get(MARKS, UNMARKED), marks
    try:
        yield
    finally:
        notes[MARKS] = outer


def mark_nodes(env: BuildEnvironment, document: nodes.document) -> None:
    """For reStructuredText, whose comments are nodes."""
    if not document.next_node(nodes.comment):
        return
    reader = MarkReader(current_page(env).faults)
    _mark_below(env, document, reader)
    reader.end_of_text()


def prepare_rst_marks() -> None:
    locate_comments()
    around_glossary(_marked_glossary)


def _marked_glossary(
    run: Callable[[Glossary], list[nodes.Node]], glossary: Glossary
) -> list[nodes.Node]:
    """A glossary parses its own lines, and drops its comments. A mark is for the next entry."""
    lines = glossary.content
    if not reading_env(glossary.state.document) or not any(e.startswith(".. ") for e in lines):
        return run(glossary)
    reader, marks = MarkReader(current_page(glossary.env).faults), []
    path, top = Path(glossary.get_source_info()[0]), glossary.content_offset + 1
    for number, line in enumerate(lines):
        if line.startswith(".. "):
            more = takewhile(lambda each: each[:1].isspace(), lines.data[number + 1 :])
            reader.comment("\n".join([line[3:], *more]), (path, top + number))
        elif line[:1].strip():
            marks.append(reader.block())
    reader.end_of_text()
    made = run(glossary)
    items = cast("nodes.Element", made[-1].children[0]).children
    terms = (node for item in items for node in item.children if isinstance(node, nodes.term))
    for term, own in zip(terms, marks, strict=False):
        put_marks(term.parent, own)
    return made


def _is_rst_mark(env: BuildEnvironment, comment: nodes.comment, reader: MarkReader) -> bool:
    text, (_, path, line) = comment.astext(), use_at(comment, "")
    if not is_rst(env, comment, path) or not reader.comment(text, (path, line)):
        return False
    if "\n\n" in text and not is_mark(text.rpartition("\n\n")[2]):
        reader.warn((path, line), "what is indented below a mark is a comment, and is not shown")
    return True


def _mark_below(env: BuildEnvironment, parent: nodes.Element, reader: MarkReader) -> None:
    kept = []
    for node in parent.children:
        if isinstance(node, nodes.comment) and _is_rst_mark(env, node, reader):
            continue
        kept.append(node)
        if isinstance(node, nodes.section):  # a mark before a heading is in the section above
            _mark_below(env, node, reader)
        elif isinstance(node, nodes.Element) and not isinstance(node, _UNSEEN_NODES):
            put_marks(node, reader.block(is_seen=not isinstance(node, addnodes.index)))
            if not isinstance(node, nodes.TextElement) and node.next_node(nodes.comment):
                _mark_below(env, node, reader)
                reader.end_of_blocks()
    parent.children[:] = kept
