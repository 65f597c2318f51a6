"""What each page's template is given, in our theme and in others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from markupsafe import Markup
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.locale import _ as sphinx_words

from proofbook.base.files import remove
from proofbook.base.writing_systems import HAN, HANGUL, KANA
from proofbook.formats import HTML
from proofbook.formats.html import addresses, publishing, theme
from proofbook.formats.html.review import FOLDER as REVIEW
from proofbook.formats.html.search import TAG
from proofbook.formats.html.site import EDITIONS_FILE, IN_SITE
from proofbook.formats.html.theme.navigation import GAP, SHARED, Navigation
from proofbook.formats.shared.contents import Contents, Item, chapter_label
from proofbook.formats.shared.imprint import imprint
from proofbook.formats.shared.templating import render
from proofbook.formats.shared.translator import keep_together
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of

THEME = theme.NAME
_ALL_PAGES = "_contents"
_FOLDED = re.compile(r"<details>.*?</details>", re.DOTALL)
_CJK = re.compile(f"[{HAN}{KANA}{HANGUL}]+")
_WORD = re.compile(r"[^\W_]\S*")
_WORDS_A_MINUTE, _CJK_CHARACTERS_A_MINUTE = 200, 350


class PageContext:
    def __init__(self, app: Sphinx, builder: StandaloneHTMLBuilder) -> None:
        self._builder, self._config = builder, app.config
        self._edition = edition_of(app.config)
        book, language = self._edition.book, self._edition.language
        #: Whether the root page and the downloads lie one folder up.
        is_in_place = Path(app.outdir).resolve() == HTML.output(book, language).resolve()
        self._in_site = app.config[IN_SITE] or is_in_place
        # There each language is a project of its own, and the host's menu leads to the others.
        is_alone = len(book.languages) == 1 or (addresses.on_read_the_docs() and not self._in_site)
        self._languages = [] if is_alone else book.languages
        self._contents = Contents(builder, lambda name: app.env.tocs[name])
        self._is_one_page = builder.name == "singlehtml"
        self._accent = publishing.accent_css(app.config)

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
        review = f"{root}{REVIEW}/index.html" if self._edition.translated else ""
        places = {each: f"{root}../{each.folder}/{address}" for each in self._languages}
        frame = {
            "_": self._edition.words,
            "here": self._edition.language,
            "places": places,
            "alternates": addresses.alternates(self._config, places, address),
            "site": f"{root}../",
            "editions": EDITIONS_FILE if self._in_site else "",
        }
        copy_buttons = "sphinx_copybutton" not in self._config.extensions
        kind = "" if doctree is None else "front" if name == self._config.root_doc else "page"
        own = {"accent": self._accent, "kind": kind, "slug": self._edition.book.slug}
        head = render("head.html", copy_buttons=copy_buttons, **own, **frame)
        context["metatags"] = f"{context.get('metatags', '')}\n{head}"
        context["language"] = self._edition.language.tag
        if "body" in context:
            context["body"] = keep_together(context["body"])
            if name == self._config.root_doc and (paragraphs := imprint(self._config, HTML)):
                context["body"] += render("imprint.html", paragraphs=paragraphs)
        if self._config.html_theme == THEME:
            context["book"] = self._for_theme(name, context, doctree) | {
                "picker": render("picker.html", **frame),
                "review": review,
                "editions": f"{root}../index.html#editions" if self._in_site else "",
                "search": not self._is_one_page,
            }
        elif "body" in context:  # the one place that every theme has
            body = Markup(context["body"])
            context["body"] = render("tools.html", body=body, review=review, **frame)

    def copy_assets(self, app: Sphinx, builder: Builder) -> None:
        files = {}
        if self._all_pages:
            files[SHARED] = self._navigation.script(self._edition.book.source_language)
        publishing.copy_assets(app, builder, files)

    def contents_page(self, app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
        """A large book's whole contents, for readers without JavaScript."""
        if self._all_pages:
            _, source = self._edition.words, self._edition.book.source_language
            root = "../" * self._builder.get_target_uri(self._all_pages).count("/")
            toctrees = self._navigation.toctrees
            body = render("contents.html", _=_, root=root, source=source, toctrees=toctrees)
            yield self._all_pages, {"title": _("All pages"), "body": body, "meta": {}}, "page.html"
        elif _ALL_PAGES not in app.env.found_docs:  # the book may have shrunk
            remove(Path(self._builder.get_outfilename(_ALL_PAGES)))

    @cached_property
    def _navigation(self) -> Navigation:
        toctrees = self._contents.toctrees(self._config.root_doc)
        return Navigation(toctrees, is_one_page=self._is_one_page)

    @cached_property
    def _all_pages(self) -> str:
        """The name of that page, if there is one."""
        if self._config.html_theme != THEME or not self._navigation.is_large:
            return ""
        name = _ALL_PAGES
        while name in self._builder.env.found_docs:
            name += "_"
        return name

    @cached_property
    def _indices(self) -> list[Item]:
        """Those that have entries, and that no toctree lists."""
        builder = self._builder
        titles = {name: kind.localname for name, kind, *_ in builder.domain_indices}
        if builder.use_index and any(builder.env.domains.index_domain.entries.values()):
            titles = {"genindex": sphinx_words("Index"), **titles}
        listed = Item("", children=self._navigation.toctrees)
        wanted = (name for name in titles if not listed.holds(name) and not self._is_one_page)
        whole = [Item(self._edition.words("All pages"), page=self._all_pages)]
        return whole * bool(self._all_pages) + [Item(str(titles[n]), page=n) for n in wanted]

    def _for_theme(
        self, name: str, context: dict[str, Any], doctree: nodes.document | None
    ) -> dict[str, Any]:
        env, config, _ = self._builder.env, self._config, self._edition.words
        is_home = name == config.root_doc
        before, after = self._builder.relations.get(name, [None] * 3)[1:]
        page = pages_of(env).get(name)
        if is_home and config.proofbook_subtitle:
            subtitle = Markup('<p class="subtitle">{}</p>').format(config.proofbook_subtitle)
            context["body"] = context["body"].replace("</h1>", f"</h1>\n{subtitle}", 1)
        minutes = _reading_minutes(context["body"]) if doctree and not is_home else 0
        item = self._contents.page(name) if doctree else None
        toctrees, line = self._navigation.around(name)
        return {
            "contents": toctrees,
            "line": line,
            "gap": GAP,
            "all_pages": self._all_pages,
            "indices": self._indices,
            "item": item,
            "sections": item and _with_hanging_numbers(context.get("toc", ""), item.number),
            "previous": before and self._contents.page(before),
            "next": after and self._contents.page(after),
            "label": lambda item: chapter_label(config, item.number),
            "reading_time": minutes and _("{minutes} min read").format(minutes=minutes),
            "is_home": is_home,
            "source": self._edition.book.source_language,
            "is_partly_translated": bool(page and page.translated and page.untranslated),
            "cover": publishing.COVER if is_home and config.proofbook_cover else "",
            "description": config.proofbook_subtitle,
            "direction": "rtl" if self._edition.language.right_to_left else "ltr",
            "own_code_colours": config.pygments_style is None,
        }


def _reading_minutes(body: str) -> int:
    """Folded scripts do not count."""
    text = TAG.sub("", _FOLDED.sub("", body))
    spaced, runs = _CJK.subn(" ", text)
    words, characters = len(_WORD.findall(spaced)), len(text) - len(spaced) + runs
    return max(1, round(words / _WORDS_A_MINUTE + characters / _CJK_CHARACTERS_A_MINUTE))


def _with_hanging_numbers(toc: str, chapter: str) -> str:
    """Sphinx writes a section's number as part of its title."""
    number = rf'<a class="([^>]*>)({re.escape(chapter)}(?:\.\d+)+) '
    marked = r'<a class="numbered \1<span class="number">\2</span> '
    return re.sub(number, marked, toc) if chapter else toc
