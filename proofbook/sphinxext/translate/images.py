"""With `proofbook_translate_svg`, each label of an SVG image is a message of its page."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import traverse_parent

from proofbook.base.files import digest
from proofbook.sphinxext.directives.nodes import plain, plain_message
from proofbook.sphinxext.freshness import note_file
from proofbook.sphinxext.names import image_name, is_address
from proofbook.sphinxext.pages import use_at
from proofbook.sphinxext.state import edition_of
from proofbook.translations.inline.spans import Span, has_words

#: An image's attribute: the translations of its labels, under its file's name in the source folder.
SVG_WORDS = "svg_words"


def register(app: Sphinx) -> None:
    app.add_transform(ExposeLabels)
    app.add_transform(KeepLabels)


class ExposeLabels(SphinxTransform):
    default_priority = 19  # just before translating

    def apply(self, **kwargs: Any) -> None:
        for image, name in _images(self.env, self.document):
            # They are blocks, and so follow the paragraph or the figure that holds the image.
            holders = traverse_parent(image, nodes.TextElement | nodes.reference | nodes.figure)
            block = [image, *holders][-1]
            comment = f"A label in the image {name}. Plain text; keep it about as short."
            labels = [plain(text, comment, image) for text in self._labels(name)]
            for label in labels:
                label["svg"], (_, path, label.line) = name, use_at(image, "")
                label.source = str(path)
            block.parent.insert(block.parent.index(block) + 1, labels)

    def _labels(self, name: str) -> list[str]:
        note_file(self.env, path := Path(self.env.srcdir, name))

        def read() -> list[str]:
            from proofbook.translations.svg import svg_labels

            return [text for text in svg_labels(data) if has_words([Span("text", text)])]

        try:
            data = path.read_bytes()
            return edition_of(self.config).cache.remember(f"labels {name}", digest(data), read)
        except (OSError, ValueError):
            return []  # it is told where the image is placed


class KeepLabels(SphinxTransform):
    """Takes the translated labels out of the page's text, and keeps them with their image."""

    default_priority = 29  # before a drawing or a proof takes those that it holds for its own

    def apply(self, **kwargs: Any) -> None:
        if not self.config.proofbook_translate_svg or edition_of(self.config).extracting:
            return
        words: dict[str, dict[str, str]] = {}
        for label in [each for each in self.document.findall(plain_message) if "svg" in each]:
            if label.astext() != label.rawsource:
                words.setdefault(label["svg"], {})[label.rawsource] = label.astext()
            label.parent.remove(label)
        for image, name in _images(self.env, self.document):
            if name in words:
                image[SVG_WORDS] = {name: words[name]}


def _images(env: BuildEnvironment, document: nodes.document) -> Iterator[tuple[nodes.image, str]]:
    for image in list(document.findall(nodes.image)) if env.config.proofbook_translate_svg else ():
        if not is_address(uri := image_name(env, image["uri"], env.docname)):
            name = env.relfn2path(uri.removesuffix("*") + "svg" * uri.endswith(".*"))[0]
            if name.lower().endswith((".svg", ".svgz")):
                yield image, name
