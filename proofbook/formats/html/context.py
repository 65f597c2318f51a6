"""What each page's template is given, in our theme and in others."""

from __future__ import annotations

import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from proofbook.base.languages import Language
from proofbook.formats.html import navigation, publishing
from proofbook.formats.html.markup import Html, element, joined, render
from proofbook.formats.html.site import EDITIONS_SCRIPT
from proofbook.formats.html.text import reading_minutes
from proofbook.formats.shared.unbroken import keep_together
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of

THEME = "proofbook"


class PageContext:
    def __init__(self, app: Sphinx, builder: StandaloneHTMLBuilder) -> None:
        self._builder, self._config = builder, app.config
        self._edition = edition_of(app.config)
        book, language = self._edition.book, self._edition.language
        #: Whether the root page and the downloads lie one folder up.
        self._in_site = Path(app.outdir).resolve() == book.edition(language, "html").resolve()

    def add(
        self,
        app: Sphinx,
        name: str,
        template: str,
        context: dict[str, Any],
        doctree: nodes.document | None,
    ) -> None:
        address = self._builder.get_target_uri(name).partition("#")[0]
        root = "../" * address.count("/")
        places = {each: f"{root}../{each.folder}/{address}" for each in self._languages}
        alternates = (
            element("link", rel="alternate", hreflang=language.tag, href=place)
            for language, place in places.items()
        )
        head = joined(*alternates, self._head(root))
        context["metatags"] = f"{context.get('metatags', '')}\n{head}"
        context["language"] = self._edition.language.tag
        if "body" in context:
            context["body"] = keep_together(context["body"])
        picker = self._picker(places) if places else ""
        review = f"{root}{publishing.REVIEW}/index.html" if self._edition.translated else ""
        if self._config.html_theme == THEME:
            context["book"] = self._for_theme(name, context, doctree) | {
                "picker": picker,
                "review": review,
                "editions": f"{root}../index.html#editions" if self._in_site else "",
                "search": self._builder.name != "singlehtml",
            }
        elif "body" in context:
            context["body"] = self._with_tools(context["body"], picker, review)

    @cached_property
    def _languages(self) -> list[Language]:
        languages = self._edition.book.languages
        return languages if len(languages) > 1 else []

    @cached_property
    def _contents(self) -> list[navigation.Group]:
        return navigation.contents(self._builder.env, self._config.root_doc)

    @cached_property
    def _accent(self) -> str:
        return publishing.accent(self._config)

    def _head(self, root: str) -> Html:
        _ = self._edition.words
        settings = {
            "language": self._edition.language.folder,
            "site": f"{root}../",
            "copy": _("Copy"),
            "copied": _("Copied"),
            "copyButtons": "sphinx_copybutton" not in self._config.extensions,
        }
        data = Html(json.dumps(settings, ensure_ascii=False).replace("<", r"\u003c"))
        editions = element("script", src=f"{root}../{EDITIONS_SCRIPT}", defer="")
        return joined(
            element("style", Html(f":root {{ --pb-accent: {self._accent}; }}")),
            element("script", data, id="proofbook-settings", type="application/json"),
            editions if self._in_site else "",
        )

    def _picker(self, places: dict[Language, str]) -> Html:
        here, _ = self._edition.language, self._edition.words
        links = (
            element(
                "a",
                language.name,
                href=place,
                lang=language.tag,
                hreflang=language.tag,
                data_folder=language.folder,
                aria_current="true" if language == here else None,
            )
            for language, place in places.items()
        )
        items = joined(*(element("li", link) for link in links))
        return render("picker.html", label=_("Language"), current=here.name, items=items)

    def _with_tools(self, body: str, picker: str, review: str) -> str:
        """The body is the one place that every theme has."""
        _ = self._edition.words
        downloads = element("span", class_="edition-downloads") if self._in_site else ""
        tools = element("div", downloads, picker, class_="edition-tools")
        link = element(
            "p", element("a", _("Translation review"), href=review), class_="review-link"
        )
        return f"{tools if downloads or picker else ''}{body}{link if review else ''}"

    def _for_theme(
        self, name: str, context: dict[str, Any], doctree: nodes.document | None
    ) -> dict[str, Any]:
        env, config, _ = self._builder.env, self._config, self._edition.words
        is_home = name == config.root_doc
        before, after = self._builder.relations.get(name, [None] * 3)[1:]
        page = pages_of(env).get(name)
        if is_home and config.proofbook_subtitle:
            subtitle = element("p", config.proofbook_subtitle, class_="subtitle")
            context["body"] = context["body"].replace("</h1>", f"</h1>\n{subtitle}", 1)
        minutes = reading_minutes(context["body"]) if doctree and not is_home else 0
        entry = navigation.page_entry(env, name) if doctree else None
        return {
            "contents": self._contents,
            "entry": entry,
            "sections": entry and _with_hanging_numbers(context.get("toc", ""), entry.number),
            "previous": before and navigation.page_entry(env, before),
            "next": after and navigation.page_entry(env, after),
            "label": self._label,
            "reading_time": minutes and _("{minutes} min read").format(minutes=minutes),
            "is_home": is_home,
            "is_partly_translated": bool(page and page.translated and page.untranslated),
            "cover": publishing.COVER if is_home and config.proofbook_cover else "",
            "description": config.proofbook_subtitle,
            "direction": "rtl" if self._edition.language.right_to_left else "ltr",
            "own_code_colours": config.pygments_style is None,
        }

    def _label(self, entry: navigation.Entry) -> str:
        """Such as "Part 3". Only a chapter has one."""
        label: str = self._config.proofbook_chapter_label
        return label.replace("{number}", entry.number) if entry.number.isdigit() else ""


def _with_hanging_numbers(toc: str, chapter: str) -> str:
    """Sphinx writes a section's number as part of its title."""
    number = rf"(<a [^>]*>)({re.escape(chapter)}(?:\.\d+)+) "
    return re.sub(number, r'\1<span class="number">\2</span> ', toc) if chapter else toc
