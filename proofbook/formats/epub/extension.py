"""Sphinx's EPUB builder, with proofbook's pages, navigation and packaging."""

from __future__ import annotations

import posixpath
import uuid
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from markupsafe import escape
from sphinx.application import Sphinx
from sphinx.builders.epub3 import Epub3Builder
from sphinx.config import Config
from sphinx.environment.adapters.toctree import document_toc
from sphinx.locale import _ as sphinx_words
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import write_atomically
from proofbook.formats import EPUB
from proofbook.formats.epub.scripts import script_pages
from proofbook.formats.epub.translator import EpubTranslator
from proofbook.formats.shared.contents import Contents, Item, chapter_label
from proofbook.formats.shared.identity import WHITE, Colour, accent, bad_setting, cover_drawing
from proofbook.formats.shared.imprint import copyrights, imprint, isbn, isbn_digits
from proofbook.formats.shared.raw_html import plain_text
from proofbook.formats.shared.templating import CompiledTemplates, keep_compiled, render
from proofbook.formats.shared.translator import SharedTranslator
from proofbook.sphinxext.compat import (
    allow_empty_epub_settings,
    cache_theme_templates,
    default,
    prefer_own_visitors,
    set_by_author,
)
from proofbook.sphinxext.state import Stop, edition_of

if TYPE_CHECKING:
    from proofbook.formats.epub.package import Package

logger = logging.getLogger(__name__)

THEME = "proofbook-epub"
_COVER = "_cover"
_GROUNDS = {"light": WHITE, "dark": Colour(48, 48, 48)}  # the palest that readers call dark


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_builder(EpubBuilder, override=True)
    app.add_html_theme(THEME, Path(__file__).parent / "theme")
    app.connect("config-inited", _set_defaults)
    app.connect("write-started", _lend_visitors)
    allow_empty_epub_settings(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _lend_visitors(app: Sphinx, builder: object) -> None:
    """Once any extension has a visitor for the EPUB, Sphinx lends it none of those for HTML."""
    visitors = app.registry.translation_handlers
    visitors[EPUB.builder] = visitors.get("html", {}) | visitors.get(EPUB.builder, {})


def _set_defaults(app: Sphinx, config: Config) -> None:
    edition = edition_of(config)
    slug, language = edition.book.slug, edition.language
    # A reader's library takes a file with a known identifier for a newer copy of that book.
    identifier = uuid.uuid5(uuid.NAMESPACE_URL, f"proofbook:{slug}:{language.tag}")
    digits = isbn_digits(isbn(config, EPUB))
    default(config, "epub_identifier", f"urn:isbn:{digits}" if digits else identifier.urn)
    default(config, "epub_basename", f"{slug}-{language.folder}")
    default(config, "epub_language", language.tag)
    default(config, "epub_theme", THEME)
    default(config, "epub_show_urls", "no")
    # Sphinx would print "unknown" and "Author name not set".
    default(config, "epub_author", config.author if set_by_author(config, "author") else "")
    default(config, "epub_description", config.proofbook_subtitle)
    default(config, "epub_publisher", "")
    default(config, "epub_contributor", "")


class EpubBuilder(Epub3Builder):
    default_translator_class = EpubTranslator

    def init(self) -> None:
        super().init()
        self._edition = edition_of(self.config)
        self._generated: list[Item] = []  # indices, and pages that extensions add
        keep_compiled(self._edition.cache)
        cache_theme_templates(self, CompiledTemplates(self._edition.cache))

    @property
    def _own_theme(self) -> bool:
        return bool(self.config.epub_theme == THEME)

    def add_css_file(self, filename: str, **kwargs: Any) -> None:
        # Pygments' colours are for one background, and the theme's are for any.
        if filename != "pygments.css" or self.config.pygments_style or not self._own_theme:
            super().add_css_file(filename, **kwargs)

    def create_translator(self, *args: Any) -> nodes.NodeVisitor:
        translator = super().create_translator(*args)
        prefer_own_visitors(translator, EpubTranslator, SharedTranslator)
        return translator

    def prepare_writing(self, docnames: Set[str]) -> None:
        super().prepare_writing(docnames)
        self.globalcontext["own_code_colours"] = bool(self.config.pygments_style)
        self.globalcontext["accent"] = {
            name: accent(self.config).readable_on(ground) for name, ground in _GROUNDS.items()
        }
        if not set_by_author(self.config, "epub_use_index"):
            # An index of glossary terms alone would only repeat the glossary.
            terms = self.env.domains.index_domain.entries.values()
            anchors = (anchor for page in terms for _, _, anchor, _, _ in page)
            self.use_index &= any(not anchor.startswith("term-") for anchor in anchors)

    def get_doc_context(self, docname: str, body: str, metatags: str) -> dict[str, Any]:
        if not self._own_theme:
            return super().get_doc_context(docname, body, metatags)
        # Sphinx would render the page's neighbours and contents, which this theme never shows.
        return self._context(plain_text(self.env.titles[docname]), body) | {
            "metatags": metatags,
            "meta": self.env.metadata.get(docname),
            "page_source_suffix": self.env.doc2path(docname).suffix,
        }

    def _context(self, title: str, body: str) -> dict[str, Any]:
        return {
            "title": str(escape(title)),
            "body": body,
            "metatags": "",
            "toc": "",
            "sourcename": "",
        }

    def fix_ids(self, tree: nodes.document) -> None:
        """A colon in an id is valid in EPUB 3, and Sphinx would mend only some of its links."""

    def fix_genindex(self, tree: Any) -> None:
        pass

    def handle_page(self, pagename: str, addctx: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        super().handle_page(pagename, addctx, *args, **kwargs)
        if "genindexentries" in addctx or "indextitle" in addctx:
            title = addctx.get("indextitle") or self._edition.words("Index")
            self._generated.append(Item(str(title), pagename + self.out_suffix))

    def handle_finish(self) -> None:
        # Imported late, like the cover, since every format's build loads this module.
        from proofbook.formats.epub.package import NAVIGATION, Package

        config, _ = self.config, self._edition.words
        package = Package(Path(self.outdir), config)
        self._contents = Contents(self, partial(document_toc, self.env, tags=self.tags))
        self._chapters: dict[str, Item] = {}  # in reading order
        self._part_pages: dict[str, str] = {}  # by the chapter that follows
        front = self._headings(self._contents.page(config.root_doc))
        listed = [*front, *self._with_headings(self._contents.toctrees(config.root_doc))]
        listed = self._for_navigation(listed, config.epub_tocdepth)
        for name in sorted(self.env.found_docs - self._chapters.keys()):
            self._chapters[name] = self._contents.page(name)
        scripts = list(script_pages(self, self._chapters))
        appendix = [self._write_page(*page) for page in scripts]
        before = [Item(title, name) for name, title in config.epub_pre_files]
        after = [Item(title, name) for name, title in config.epub_post_files]
        back = [*(Item(scripts[0][1], name) for name in appendix[:1]), *self._generated, *after]
        items = [
            each for each in [*before, *listed, *back] if each.title and self._is_wanted(each.href)
        ]

        cover = self._write_cover(package)
        start = self.get_target_uri(config.root_doc)
        landmarks = [
            ("cover", cover, _("Cover")),
            ("toc", f"{NAVIGATION}#contents", _("Contents")),
            ("bodymatter", start, _("Start of the book")),
        ]
        source = self._edition.book.source_language
        body = render("nav.xhtml", _=_, contents=items, landmarks=landmarks, source=source)
        navigation = self._write_page(NAVIGATION.removesuffix(self.out_suffix), _("Contents"), body)

        pairs = ((self._part_pages.get(name), name + self.out_suffix) for name in self._chapters)
        pages = [page for pair in pairs for page in pair if page]
        spine = [
            cover,
            *self._write_imprint(),
            navigation,
            *(each.href for each in before),
            *pages,
            *appendix,
        ]
        spine += [each.href for each in [*self._generated, *after]]
        self._bind(package, spine, items)

    def _is_wanted(self, href: str) -> bool:
        return href not in self.config.epub_exclude_files

    def _with_headings(self, items: list[Item]) -> Iterator[Item]:
        """Each page once, as its headings. A toctree with no caption gives way to its pages."""
        for item in items:
            is_new = item.page in self.env.tocs and item.page not in self._chapters
            if not item.href:
                pages = list(self._with_headings(item.children))
                if item.part and pages:
                    item = replace(item, href=self._write_part(*item.part, pages[0].page))
                yield from [replace(item, children=pages)] if item.title and pages else pages
            elif is_new and self._is_wanted(item.href):
                own = self._headings(item)
                # After the page's own sections, since the contents must follow the reading order.
                own[-1].children += self._with_headings(item.children)
                yield from own

    def _headings(self, page: Item) -> list[Item]:
        own = list(self._contents.headings(page.page)) or [Item(page.page, page.href)]
        if page.title != plain_text(self.env.titles[page.page]):  # a toctree has named it
            own[0].title, own[0].untranslated = page.title, False
        self._chapters[page.page] = own[0]
        return own

    def _for_navigation(self, items: list[Item], depth: int) -> list[Item]:
        """With the chapters' labels, and no deeper than this."""
        for item in items:
            below = depth - 1 if item.href and not item.part else depth
            item.number = chapter_label(self.config, item.number) or item.number
            children = self._for_navigation(item.children, below)
            item.children = children if below > 0 else []
        return items

    def _bind(self, package: Package, spine: list[str], items: list[Item]) -> None:
        for name in filter(self._is_wanted, dict.fromkeys(spine)):
            if not Path(self.outdir, name).is_file():
                is_before = name in dict(self.config.epub_pre_files)
                setting = "epub_pre_files" if is_before else "epub_post_files"
                raise bad_setting(self.config, setting, f"the EPUB has no page {name!r}")
            try:
                package.add_page(name)
            except BookError as error:
                raise Stop(
                    *(replace(f, path=self._original(f.path)) for f in error.faults)
                ) from None
        write_atomically(self.outdir / f"{self.config.epub_basename}.epub", package.bind(items))
        for name, page in package.pages.items():
            docname = name.removesuffix(self.out_suffix)
            place = docname if docname in self.env.found_docs else None
            for problem, line in page.losses:
                where = line or place
                logger.warning("%s", problem, location=where, type="proofbook", subtype="epub")

    def _original(self, copy: Path) -> Path:
        """The author's file that Sphinx copied here."""
        name = copy.relative_to(self.outdir).as_posix().removeprefix("_static/")
        roots = [*self.config.html_extra_path, *self.config.html_static_path]
        paths = (Path(self.confdir, root, rest) for root in reversed(roots) for rest in (name, ""))
        return next((path for path in paths if path.name == copy.name and path.is_file()), copy)

    def _write_page(self, pagename: str, title: str, body: str) -> str:
        if pagename in self.env.found_docs:
            problem = f"the EPUB needs the name {pagename!r}; rename this page"
            raise Stop(Fault(Path(self.env.doc2path(pagename)), 0, problem))
        self.handle_page(pagename, self._context(title, body))
        return pagename + self.out_suffix

    def _write_part(self, label: str, title: str, first_chapter: str) -> str:
        body = render("part.xhtml", label=label, title=title)
        name = self._write_page(f"_part-{len(self._part_pages) + 1}", title or label, body)
        self._part_pages[first_chapter] = name
        return name

    def _write_imprint(self) -> list[str]:
        config = self.config
        notices, paragraphs = copyrights(config), imprint(config, EPUB)
        if not notices and not paragraphs:
            return []
        names = [config.proofbook_subtitle, config.epub_author, config.epub_publisher, *notices]
        paragraphs.insert(0, list(filter(None, names)))
        body = render("imprint.xhtml", title=config.epub_title, paragraphs=paragraphs)
        return [self._write_page("_copyright", str(sphinx_words("Copyright")), body)]

    def _write_cover(self, package: Package) -> str:
        config = self.config
        image, template = config.epub_cover or (self._draw_cover(), "")
        image = posixpath.normpath(image.replace("\\", "/"))
        if not package.add_cover(image):
            raise bad_setting(config, "epub_cover", f"{image!r} is no image of html_static_path")
        if template and not (self._own_theme and template == "epub-cover.html"):
            self.handle_page(
                _COVER, {"image": str(escape(image)), "title": config.project}, template
            )
            return _COVER + self.out_suffix
        body = render("cover.xhtml", image=image, title=config.epub_title)
        return self._write_page(_COVER, self._edition.words("Cover"), body)

    def _draw_cover(self) -> str:
        from proofbook.formats.epub.cover import Cover

        config, edition = self.config, self._edition
        words = config.epub_title, config.proofbook_subtitle, config.epub_author
        cover = Cover(*words, accent(config), edition.language, cover_drawing(config))
        suffix, content = cover.file(edition.cache)
        write_atomically(self.outdir / f"{_COVER}{suffix}", content)
        return f"{_COVER}{suffix}"
