"""The package's own files, which no theme may change."""

from __future__ import annotations

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from proofbook.formats.epub.xhtml import xml_safe

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


def render(template: str, /, **context: object) -> str:
    return xml_safe(_TEMPLATES.get_template(template).render(context))
