"""`{drawing}` is a numbered figure, drawn for each language and format when it is written."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import OptionSpec

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.files import digest, mirror
from proofbook.base.kinds import warning
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.directives.nodes import drawing, plain, plain_message
from proofbook.sphinxext.freshness import note_file
from proofbook.sphinxext.pages import current_page, pages_of, use_at
from proofbook.sphinxext.state import Stop, edition_of
from proofbook.translations.message import LABEL

FOLDER = "_drawings"


class DrawingDirective(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec: ClassVar[OptionSpec] = {"alt": directives.unchanged, "name": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        name, edition = self.arguments[0], edition_of(self.config)
        figure = nodes.figure(classes=["drawing"])
        self.set_source_info(figure)
        use, faults = use_at(figure, name), current_page(self.env).faults
        sources = edition.pictures.sources
        faults += sources.faults
        if name not in sources.drawings:
            unknown = f"no function in drawings/ is named {name!r}"
            faults.append(Fault(use.path, use.line, unknown + near_miss(name, sources.drawings)))
            return []
        for path in sources.files[sources.drawings[name].path]:
            note_file(self.env, path)
        alt = " ".join(self.options.get("alt", "").split())
        if not alt:
            faults.append(warning(use.path, use.line, "this drawing has no :alt: text", "alt"))
        # Sphinx leaves an address with a scheme alone, and looks for no file.
        image = drawing(uri=f"drawing://{name}", name=name, alt=alt)
        self.set_source_info(image)
        figure += image
        figure.extend(self._caption())
        comment = f"{LABEL}{name}. Plain text; keep it about as short."
        figure.extend(plain(label, comment, figure) for label in sources.drawings[name].labels)
        self.options.setdefault("name", name)
        self.add_name(figure)
        return [figure]

    def _caption(self) -> list[nodes.Node]:
        body, parts = self.parse_content_to_nodes(), list[nodes.Node]()
        if body and isinstance(first := body[0], nodes.paragraph):
            caption = nodes.caption(first.rawsource, "", *first.children)
            caption.source, caption.line = first.source, first.line
            parts.append(caption)
            body = body[1:]
        return [*parts, nodes.legend("", *body)] if body else parts


class CollectLabels(SphinxTransform):
    """Takes the translated labels out of the page's text, and keeps them for the drawing."""

    default_priority = 30

    def apply(self, **kwargs: Any) -> None:
        is_extracting = edition_of(self.config).extracting  # then the labels are its messages
        for image in list(self.document.findall(drawing)):
            figure, labels = image.parent, {}
            for label in () if is_extracting else list(figure.findall(plain_message)):
                if label.astext() != label.rawsource:
                    labels[label.rawsource] = label.astext()
                figure.remove(label)
            image["stem"] = stem_of(image["name"], labels)
            current_page(self.env).drawings.append((use_at(image, image["name"]), labels))


class PointAtFiles(SphinxPostTransform):
    default_priority = 50  # before Sphinx would fetch or convert an image

    def run(self, **kwargs: Any) -> None:
        builder = builder_of(self.env)
        suffix = edition_of(self.config).image_suffix
        for node in list(self.document.findall(drawing)) if suffix else ():
            uri = f"{FOLDER}/{node['stem']}{suffix}"
            if builder.format == "html":
                uri = relative_uri(builder.get_target_uri(self.env.docname), uri)
            image = nodes.image(uri=uri, alt=node["alt"], candidates={"?": uri}, drawing=True)
            node.replace_self(image)


def draw_all(app: Sphinx, builder: Builder) -> None:
    """Draws into the cache before anything is written, so a fault leaves the last edition whole."""
    edition_of(app.config).drawn = _drawn(app)


def copy_drawings(app: Sphinx, builder: Builder) -> None:
    mirror(Path(app.outdir) / FOLDER, edition_of(app.config).drawn)


def _drawn(app: Sphinx) -> dict[str, bytes]:
    suffix, pictures = edition_of(app.config).image_suffix, edition_of(app.config).pictures
    files, faults = {}, list[Fault]()
    for page in pages_of(app.env).values() if suffix else ():
        for use, labels in page.drawings:
            try:
                files[stem_of(use.name, labels) + suffix] = pictures.draw(use.name, labels, suffix)
            except BookError as error:
                faults += error.faults
    if faults:
        raise Stop(*faults)
    return files


def stem_of(name: str, labels: dict[str, str]) -> str:
    # Two pages may show one drawing, each with the labels of its own catalog.
    return f"{name}-{digest(repr(sorted(labels.items())))[:6]}" if labels else name
