"""The pictures that a proof left in its record."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from proofbook.sphinxext.directives.nodes import plain, plain_message

if TYPE_CHECKING:
    from proofbook.measuring import Proof, Record


def alt_texts(script: Proof, beside: nodes.Element) -> list[plain_message]:
    messages = []
    for file, text in script.pictures.items():
        comment = f"Describes the picture {file} of the proof {script.name}. Plain text."
        messages.append(plain(text, comment, beside))
        messages[-1]["picture"] = file
    return messages


def take_pictures(proof: nodes.Element, record: Record | None) -> list[nodes.Element]:
    """Takes the translated alt texts out of the proof, and returns the pictures that bear them."""
    pictures: list[nodes.Element] = []
    for text in [each for each in proof.children if isinstance(each, plain_message)]:
        if file := text.get("picture"):
            proof.remove(text)
            if record and file in record.pictures:
                # With no file of its own on the site, it is only ever an `img`, which runs nothing.
                kind = "svg+xml" if file.endswith(".svg") else "png"
                uri = f"data:image/{kind};base64,{record.pictures[file]}"
                image = nodes.image(uri=uri, alt=text.astext())
                image.source, image.line = proof.source, proof.line
                pictures.append(nodes.paragraph("", "", image, classes=["proof-picture"]))
    return pictures
