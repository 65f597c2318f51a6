"""Fills the small HTML templates. Not Jinja, which a build with nothing to do must not import."""

from __future__ import annotations

from functools import cache
from html import escape
from pathlib import Path
from string import Template


class Html(str):
    """Markup, which goes into a template as it is."""


def render(template: str, /, **values: str) -> Html:
    safe = {key: text if isinstance(text, Html) else escape(text) for key, text in values.items()}
    return Html(_template(template).substitute(safe))


def element(tag: str, /, *children: str, **attributes: str | None) -> Html:
    """`aria_label` is written aria-label, `class_` is class, and None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    end = "" if tag in {"link", "meta"} else f"{joined(*children)}</{tag}>"
    return Html(f"<{tag}{written}>{end}")


def joined(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


@cache
def _template(name: str) -> Template:
    return Template((Path(__file__).with_name("templates") / name).read_text(encoding="utf-8"))
