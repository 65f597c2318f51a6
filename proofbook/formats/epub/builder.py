"""Sphinx's EPUB builder, with proofbook's pages, navigation and packaging."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Set
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.builders.epub3 import Epub3Builder
from sphinx.util import logging

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.files import write_atomically
from proofbook.formats.epub.cover import Cover
from proofbook.formats.epub.package import NAVIGATION, About, Package
from proofbook.formats.epub.scripts import script_pages
from proofbook.formats.epub.templating import render
from proofbook.formats.epub.translator import EpubTranslator
from proofbook.formats.shared import accent as colours
from proofbook.formats.shared.contents import Contents, Entry
from proofbook.sphinxext.compat import set_by_author
from proofbook.sphinxext.state import Stop, edition_of

logger = logging.getLogger(__name__)

THEME = "proofbook-epub"
_COVER = "_cover"


class EpubBuilder(Epub3Builder):
    default_translator_class = EpubTranslator

    def init(self) -> None:
        super().init()
        self._edition = edition_of(self.config)
        self._generated: list[Entry] = []  # indices, and pages that extensions add

    def _stop(self, message: str) -> Stop:
        return Stop(Fault(self._edition.book.conf_dir / "conf.py", 0, message))

    @property
    def _own_theme(self) -> bool:
        return bool(self.config.epub_theme == THEME)

    def add_css_file(self, filename: str, **kwargs: Any) -> None:
        # Pygments' colours are for one background, and the theme's are for any.
        if filename != "pygments.css" or self.config.pygments_style or not self._own_theme:
            super().add_css_file(filename, **kwargs)

    def create_translator(self, *args: Any) -> nodes.NodeVisitor:
        """Sphinx lends every HTML builder the site's visitors, which would hide those for EPUB."""
        translator = super().create_translator(*args)
        for name in vars(EpubTranslator):
            if name.startswith(("visit_", "depart_")):
                vars(translator).pop(name, None)
        return translator

    def prepare_writing(self, docnames: Set[str]) -> None:
        super().prepare_writing(docnames)
        try:
            self._accent = colours.parse(self.config.proofbook_accent)
        except ValueError:
            raise self._stop('proofbook_accent is no colour; write one as "#1f6f8b"') from None
        pages = {"light": colours.WHITE, "dark": colours.NIGHT}
        self.globalcontext["own_code_colours"] = bool(self.config.pygments_style)
        self.globalcontext["accent"] = {
            name: colours.css(colours.readable(self._accent, page)) for name, page in pages.items()
        }
        if not set_by_author(self.config, "epub_use_index"):
            # An index of glossary terms alone would only repeat the glossary.
            entries = self.env.domains.index_domain.entries.values()
            anchors = (anchor for page in entries for _, _, anchor, _, _ in page)
            self.use_index &= any(not anchor.startswith("term-") for anchor in anchors)

    def get_doc_context(self, docname: str, body: str, metatags: str) -> dict[str, Any]:
        if not self._own_theme:
            return super().get_doc_context(docname, body, metatags)
        # Sphinx would render the page's neighbours and contents, which this theme never shows.
        return self._context(self.env.titles[docname].astext(), body) | {
            "metatags": metatags,
            "meta": self.env.metadata.get(docname),
            "page_source_suffix": self.env.doc2path(docname).suffix,
        }

    def _context(self, title: str, body: str) -> dict[str, Any]:
        return {"title": escape(title), "body": body, "metatags": "", "toc": "", "sourcename": ""}

    def fix_ids(self, tree: nodes.document) -> None:
        """A colon in an id is valid in EPUB 3, and Sphinx would mend only some of its links."""

    def fix_genindex(self, tree: Any) -> None:
        pass

    def handle_page(self, pagename: str, addctx: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        super().handle_page(pagename, addctx, *args, **kwargs)
        if "genindexentries" in addctx or "indextitle" in addctx:
            title = addctx.get("indextitle") or self._edition.words("Index")
            self._generated.append(Entry(str(title), pagename + self.out_suffix))

    def handle_finish(self) -> None:
        config, _ = self.config, self._edition.words
        package, contents = Package(Path(self.outdir), self._about()), Contents(self)
        unlisted = sorted(self.env.found_docs - set(contents.docnames))
        titles = {name: Entry(self.env.titles[name].astext(), "") for name in unlisted}
        scripts = list(script_pages(self, contents.chapters | titles))
        appendix = [self._write_page(*page) for page in scripts]
        before = [Entry(title, name) for name, title in config.epub_pre_files]
        after = [Entry(title, name) for name, title in config.epub_post_files]
        back = [*(Entry(scripts[0][1], name) for name in appendix[:1]), *self._generated, *after]
        entries = [each for each in [*before, *contents.entries, *back] if self._is_wanted(each)]

        cover = self._write_cover(package)
        start = self.get_target_uri(config.root_doc)
        landmarks = [
            ("cover", cover, _("Cover")),
            ("toc", f"{NAVIGATION}#contents", _("Contents")),
            ("bodymatter", start, _("Start of the book")),
        ]
        body = render("nav.xhtml", heading=_("Contents"), entries=entries, landmarks=landmarks)
        navigation = self._write_page(NAVIGATION.removesuffix(self.out_suffix), _("Contents"), body)

        pages = [name + self.out_suffix for name in [*contents.docnames, *unlisted]]
        spine = [cover, navigation, *(each.href for each in before), *pages, *appendix]
        spine += [each.href for each in [*self._generated, *after]]
        self._bind(package, spine, entries)

    def _is_wanted(self, entry: Entry) -> bool:
        return bool(entry.title) and entry.href not in self.config.epub_exclude_files

    def _bind(self, package: Package, spine: list[str], entries: list[Entry]) -> None:
        for name in dict.fromkeys(spine):
            if name in self.config.epub_exclude_files:
                continue
            if not Path(self.outdir, name).is_file():
                raise self._stop(
                    f"the EPUB has no page {name!r}; see epub_pre_files or _post_files"
                )
            package.add_page(name)
        write_atomically(self.outdir / f"{self.config.epub_basename}.epub", package.bind(entries))
        for name, page in package.pages.items():
            docname = name.removesuffix(self.out_suffix)
            place = docname if docname in self.env.found_docs else None
            for loss in page.losses:
                logger.warning("%s", loss, location=place, type="proofbook", subtype="epub")

    def _write_page(self, pagename: str, title: str, body: str) -> str:
        if pagename in self.env.found_docs:
            raise self._stop(f"the EPUB needs the name {pagename!r}; rename the page that has it")
        self.handle_page(pagename, self._context(title, body))
        return pagename + self.out_suffix

    def _write_cover(self, package: Package) -> str:
        config = self.config
        image, template = config.epub_cover or (self._draw_cover(), "")
        image = posixpath.normpath(image.replace("\\", "/"))
        if not package.add_cover(image):
            raise self._stop(f"epub_cover names {image!r}, which is no image of html_static_path")
        if template and not (self._own_theme and template == "epub-cover.html"):
            self.handle_page(_COVER, {"image": escape(image), "title": config.project}, template)
            return _COVER + self.out_suffix
        body = render("cover.xhtml", image=image, title=config.epub_title)
        return self._write_page(_COVER, self._edition.words("Cover"), body)

    def _draw_cover(self) -> str:
        config, edition = self.config, self._edition
        words = config.epub_title, config.proofbook_subtitle, config.epub_author
        cover = Cover(*words, self._accent, edition.language, self._cover_drawing())
        suffix, content = cover.file(edition.cache.folder)
        write_atomically(self.outdir / f"{_COVER}{suffix}", content)
        return f"{_COVER}{suffix}"

    def _cover_drawing(self) -> bytes | None:
        name, pictures, _ = self.config.proofbook_cover, self._edition.pictures, self._edition.words
        if not name:
            return None
        drawings = pictures.sources.drawings
        if name not in drawings:
            unknown = f"proofbook_cover: no function in drawings/ is named {name!r}"
            raise self._stop(unknown + near_miss(name, drawings))
        labels = {label: _(label) for label in drawings[name].labels if _(label) != label}
        try:
            return pictures.draw(name, labels, ".png")
        except BookError as error:
            raise Stop(*error.faults) from None

    def _about(self) -> About:
        config, _ = self.config, self._edition.words
        return About(
            identifier=config.epub_identifier,
            title=config.epub_title,
            language=config.epub_language.replace("_", "-"),
            right_to_left=self._edition.language.right_to_left,
            vertical=config.epub_writing_mode == "vertical",
            accessibility_summary=_(
                "The text can be resized, and is divided by headings. Code and output are text."
            ),
            optional={
                "creator": config.epub_author,
                "contributor": config.epub_contributor,
                "publisher": config.epub_publisher,
                "description": config.epub_description,
                "rights": "; ".join(_lines(config.epub_copyright)),
            },
        )


def _lines(setting: str | list[str]) -> Iterator[str]:
    yield from [setting] if isinstance(setting, str) else setting
