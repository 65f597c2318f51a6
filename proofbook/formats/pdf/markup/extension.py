"""Finds a book's raw HTML, with the nodes that stand between its tags, and replaces it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from docutils import nodes
from markupsafe import Markup
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import traverse_parent

from proofbook.base.files import write_atomically
from proofbook.formats.pdf.markup import printed
from proofbook.formats.shared.hypertext import locate
from proofbook.formats.shared.raw_html import PRIORITY, is_html, outward_tags

_PACKAGE = "proofbookmarkup"
#: LaTeX that only arranges the page is no twin of the HTML that happens to be beside it.
_LAYOUT = re.compile(
    r"%.*|\\(?:(?:new|clear|cleardouble)page|(?:no)?pagebreak|(?:small|med|big)skip|vfill|par"
    r"|noindent|centering|FloatBarrier|(?:begin|end)group|small|(?:footnote|script|normal)size"
    r"|appendix|(?:front|main|back)matter)\b|\\(?:begin|end)\{landscape\}"
    r"|\\(?:vspace|[nN]eedspace|enlargethispage|(?:this)?pagestyle|setcounter|setlength)\*?"
    r"(?:\{[^{}]*\})+|\[\d\]|[\s{}]"
)


def join_builder(app: Sphinx) -> None:
    app.add_post_transform(PrintHtml)
    app.add_latex_package(_PACKAGE, after_hyperref=True)
    app.connect("write-started", _write_package)
    printed.register(app)


def _write_package(app: Sphinx, builder: Builder) -> None:
    style = Path(__file__).parent.with_name("tex") / f"{_PACKAGE}.sty"
    write_atomically(Path(app.outdir, style.name), style.read_bytes())


class PrintHtml(SphinxPostTransform):
    default_priority = PRIORITY

    def run(self, **kwargs: Any) -> None:
        for video in [n for n in self.document.findall(nodes.Element) if n.tagname == "video_node"]:
            video.parent.replace(video, _as_html(video))
        raws = list(filter(is_html, self.document.findall(nodes.raw)))
        for raw in (each for each in raws if not each.line):
            raw.source, raw.line = _place_before(raw)
        parents = {id(raw.parent): raw.parent for raw in raws}.values()
        for parent in parents:
            if not isinstance(parent, nodes.TextElement):
                parent[:] = [each for child in parent.children for each in _with_ends(child)]
        # From the inside out, since a converted node may be taken apart by the HTML round it.
        for parent in sorted(parents, key=lambda node: -len(list(traverse_parent(node)))):
            self._convert(parent)
        if parents:
            self._connect()

    def _convert(self, parent: nodes.Element) -> None:
        parent[:] = list(_without_twins(parent.children))
        is_code = isinstance(parent, nodes.literal_block) and parent.rawsource == parent.astext()
        if is_code or not any(map(is_html, parent.children)):  # the site shows such tags too
            return
        from proofbook.formats.pdf.markup.blocks import Converter

        if type(parent) is nodes.paragraph and not isinstance(parent.parent, nodes.TextElement):
            _replace_paragraph(parent, Converter(parent.children).mixed())
        elif isinstance(parent, nodes.TextElement):
            is_verbatim = isinstance(parent, nodes.FixedTextElement)
            parent[:] = Converter(parent.children, is_verbatim).phrase()
        else:
            converted: list[nodes.Node] = []
            for is_apart, group in groupby(parent.children, _stands_apart):
                run = list(group)
                converted += (
                    run if is_apart or not any(map(is_html, run)) else Converter(run).blocks()
                )
            parent[:] = converted

    def _connect(self) -> None:
        """Leads the links that name a page or an anchor to it, and leaves the rest as text."""
        labels: set[tuple[str, str]] = set()
        links: list[tuple[str, nodes.Element]] = []
        anchors: list[tuple[str, nodes.Element]] = []
        for page, node in _with_pages(self.document):
            labels.update((page, name) for name in ["", *node["ids"]])
            if isinstance(node, printed.anchor):
                anchors.append((page, node))
            elif isinstance(node, nodes.reference) and "href" in node:
                links.append((page, node))
        for page, anchor in anchors:
            anchor["is_repeated"] = (page, anchor["name"]) in labels
            labels.add((page, anchor["name"]))
        for page, link in links:
            file, fragment = locate(page, link.attributes.pop("href"))
            names = (file, posixpath.splitext(file)[0], posixpath.join(file, "index"))
            if target := next((n for n in (n.lstrip("/") for n in names) if (n, "") in labels), ""):
                is_known = fragment and (target, fragment) in labels
                link["refuri"] = f"%{target}#{fragment}" if is_known else f"%{target}"


def _as_html(video: nodes.Element) -> nodes.raw:
    """sphinxcontrib-video would leave it out, with its caption."""
    address, title, caption = video["sources"][0][0], video.get("alt", ""), video.get("caption", "")
    html = Markup('<p><video src="{}" title="{}"></video> {}</p>').format(address, title, caption)
    raw = nodes.raw("", html, format="html", ids=video["ids"])
    raw.source, raw.line = video.source, video.line
    return raw


def _place_before(node: nodes.Node) -> tuple[str | None, int | None]:
    """For a directive that gives its node no line."""
    near: Any = node
    while near is not None and not (near.line and near.source):
        is_block = not isinstance(near.parent, nodes.TextElement)
        near = (is_block and near.previous_sibling()) or near.parent
    return (near.source, near.line) if near is not None else (node.source, None)


def _with_pages(document: nodes.document) -> Iterator[tuple[str, nodes.Element]]:
    waiting: list[tuple[str, nodes.Element]] = [("", document)]
    while waiting:
        page, node = waiting.pop()
        if isinstance(node, nodes.document | addnodes.start_of_file):
            page = node.get("docname", page)
        yield page, node
        waiting += ((page, n) for n in reversed(node.children) if isinstance(n, nodes.Element))


def _with_ends(node: nodes.Node) -> Iterator[nodes.Node]:
    """A tag in a paragraph, as in `text</details>`, may end what a block before it began."""
    yield node
    if isinstance(node, nodes.paragraph):
        html = "".join(raw.astext() for raw in node.findall(nodes.raw) if is_html(raw))
        if html and (ends := outward_tags(html)):
            yield nodes.raw("", ends, format="html")


def _stands_apart(node: nodes.Node) -> bool:
    """No tag, closed or not, takes in a part of the book's outline or of its parent's frame."""
    frame = nodes.section | nodes.title | nodes.label | nodes.caption | nodes.footnote
    if isinstance(node, frame | nodes.citation | nodes.attribution | nodes.document):
        return True
    return isinstance(node, nodes.compound) and "toctree-wrapper" in node["classes"]


def _without_twins(children: Sequence[nodes.Node]) -> Iterator[nodes.Node]:
    """HTML with raw LaTeX beside it has been written for print already."""
    index = 0
    while index < len(children):
        pair = children[index : index + 2]
        latex = [each for each in pair if _prints_latex(each)]
        if len(pair) == 2 and latex and any(is_html(n) and n is not latex[0] for n in pair):
            yield latex[0]
            index += 2
        else:
            yield children[index]
            index += 1


def _prints_latex(node: nodes.Node) -> bool:
    is_latex = isinstance(node, nodes.raw) and node.get("format", "").split() == ["latex"]
    return is_latex and bool(_LAYOUT.sub("", node.astext()))


def _replace_paragraph(paragraph: nodes.paragraph, content: list[nodes.Node]) -> None:
    if not any(map(printed.is_block, content)):
        paragraph[:] = printed.trimmed(content)
        return
    holder = nodes.container("", *printed.as_blocks(content), ids=paragraph["ids"])
    holder.source, holder.line = paragraph.source, paragraph.line
    paragraph.parent.replace(paragraph, holder)
