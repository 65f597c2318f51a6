"""Graphviz's and Mermaid's diagrams. Left to themselves, those that fail vanish from the page."""

from __future__ import annotations

import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from proofbook.formats import HTML, Format, format_of
from proofbook.formats.shared.images.picture import Unavailable, Unshowable
from proofbook.formats.shared.stand_ins import warn_of_loss
from proofbook.sphinxext.compat import inheritance_source
from proofbook.sphinxext.state import edition_of

_GRAPHVIZ = {"sphinx.ext.graphviz.graphviz", "sphinx.ext.inheritance_diagram.inheritance_diagram"}
_MERMAID = "sphinxcontrib.mermaid.mermaid"
_FINE = 2  # pixels to one of CSS, in an EPUB


def draw_diagrams(app: Sphinx, doctree: nodes.document) -> None:
    format = format_of(app.builder.name, app.builder.format) or HTML
    for node in list(filter(_is_diagram, doctree.findall(nodes.Element))):
        is_mermaid = _kind(node) == _MERMAID
        if is_mermaid and format.is_site and app.config.mermaid_output_format == "raw":
            continue  # the browser draws it
        code = node["code"] if "code" in node else inheritance_source(node, app.config)
        try:
            path = (_mermaid if is_mermaid else _graphviz)(app, node, code, format)
        except Unshowable as problem:
            edition_of(app.config).is_provisional |= isinstance(problem, Unavailable)
            warn_of_loss(_placed(node), f"this diagram {problem}; its source is shown instead")
            _replace(node, nodes.literal_block(code, code, language="text", classes=["stand-in"]))
            continue
        if is_mermaid or not format.is_site:  # there, Graphviz's own markup has the links
            _replace(node, _image(node, path, code, format))


def _kind(node: nodes.Node) -> str:
    return f"{type(node).__module__}.{type(node).__name__}"


def _is_diagram(node: nodes.Node) -> bool:
    return _kind(node) in _GRAPHVIZ or _kind(node) == _MERMAID


def _placed(node: nodes.Element) -> nodes.Element:
    """Neither extension gives its node a line, but both give one to its caption."""
    captions = node.parent.findall(nodes.caption) if isinstance(node.parent, nodes.figure) else ()
    return next((each for each in (node, *captions) if each.line), node)


def _replace(node: nodes.Element, new: nodes.Element) -> None:
    new.source, new.line = get_source_line(_placed(node))
    node.replace_self(new)


def _image(node: nodes.Element, path: Path, code: str, format: Format) -> nodes.image:
    alt = node.get("alt") or node.get("content") or " ".join(code.split())
    image = nodes.image(uri=str(path), candidates={"*": str(path)}, alt=alt)
    if "align" in node:
        image["align"] = node["align"]
    if not format.is_site and not format.is_printed:
        with path.open("rb") as png:
            image["width"] = f"{int.from_bytes(png.read(20)[16:]) // _FINE}px"
    return image


def _graphviz(app: Sphinx, node: nodes.Element, code: str, format: Format) -> Path:
    from sphinx.ext.graphviz import render_dot

    options: dict[str, str] = node.get("options", {})
    if not shutil.which(program := options.get("graphviz_dot", app.config.graphviz_dot)):
        raise Unavailable(f"needs {program or 'dot'}, from Debian's package graphviz")
    arguments = [f"-Gdpi={96 * _FINE}"] * (not format.is_printed)
    writer = _writer(app, graphviz_dot_args=[*app.config.graphviz_dot_args, *arguments])
    suffix = "pdf" if format.is_printed else "png"
    try:
        _, path = render_dot(writer, code, options, suffix, filename=node.get("filename"))
    except SphinxError as error:
        said = getattr(error.__cause__, "stderr", b"").decode("utf-8", "replace") or str(error)
        raise Unshowable(f"could not be drawn ({_gist(said)})") from None
    if path is None:
        raise Unavailable(f"needs {program}, which cannot be run")
    return Path(path)


def _mermaid(app: Sphinx, node: nodes.Element, code: str, format: Format) -> Path:
    render_mm = app.extensions["sphinxcontrib.mermaid"].module.render_mm
    command, suffix = app.config.mermaid_cmd, app.config.mermaid_output_format
    program = next(iter(shlex.split(command) if isinstance(command, str) else command), "")
    if not shutil.which(program):
        raise Unavailable(f"needs {program}, from npm's package @mermaid-js/mermaid-cli")
    arguments, prefix = list[str](), "mermaid"
    if format.is_printed:
        suffix, arguments = "pdf", ["--pdfFit"]  # or it is drawn in the corner of a whole page
    elif not format.is_site:
        suffix, arguments, prefix = "png", [f"--scale={_FINE}"], "mermaid-fine"
    writer = _writer(app, mermaid_params=[*app.config.mermaid_params, *arguments])
    try:
        _, path = render_mm(writer, code, node["options"], suffix, prefix)
    except (SphinxError, OSError) as error:  # a missing browser looks like a wrong diagram
        raise Unavailable(f"could not be drawn ({_gist(str(error))})") from None
    return Path(path)


def _writer(app: Sphinx, **settings: object) -> Any:
    """What the extensions use of a translator. They draw only what is not in its folder yet."""
    config = SimpleNamespace(**{each.name: each.value for each in app.config} | settings)
    folder = Path(app.doctreedir, "images")
    places = {"srcdir": app.srcdir, "outdir": folder, "imagedir": "", "imgpath": ""}
    return SimpleNamespace(builder=SimpleNamespace(config=config, **places))


def _gist(said: str) -> str:
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    return next((line for line in lines if "Error" in line), lines[0] if lines else "")[:200]
