"""What follows from a page's text once it is translated and its values are filled in."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import nodes as sphinx_nodes

from proofbook.base.kinds import warning
from proofbook.base.writing_systems import script_of
from proofbook.sphinxext.compat import heading_slugs
from proofbook.sphinxext.directives.nodes import generated, notice
from proofbook.sphinxext.extraction import list_messages
from proofbook.sphinxext.freshness import note_file, notes
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import EditionState, edition_of
from proofbook.sphinxext.translate.marks import marks_of
from proofbook.translations.inline.spans import Html
from proofbook.translations.message import WORDS, Message
from proofbook.translations.report import report
from proofbook.translations.words import (
    BY_MODEL,
    BY_MODEL_REVIEWED,
    BY_MODEL_WITH_GUIDE,
    is_by_model,
)


class RefreshHeadingTitles(SphinxTransform):
    default_priority = 35

    def apply(self, **kwargs: Any) -> None:
        slugs = heading_slugs(self.document)
        for slug, (line, anchor, _title) in slugs.items():
            if (heading := self.document.ids.get(anchor)) is not None:
                title: Any = heading[0] if isinstance(heading, nodes.section) else heading
                slugs[slug] = line, anchor, sphinx_nodes.clean_astext(title)  # as patched


class AddNotices(SphinxTransform):
    default_priority = 500  # after the page's metadata has been taken from its top

    def apply(self, **kwargs: Any) -> None:
        edition, page = edition_of(self.config), current_page(self.env)
        section, _ = self.document.next_node(nodes.section), edition.words
        if not edition.translated or section is None:
            return
        notices = {}
        if self.env.docname == self.config.root_doc and _is_by_model(self.config):
            notices["by-model"] = _(self._by_model())
        if page.untranslated and page.translated:
            notices["partial"] = _(
                "This page is partly translated. The rest is shown in the original language."
            )
        elif page.untranslated and not _is_source_region(edition):
            notices["partial"] = _(
                "This page is not translated yet, and is shown in the original language."
            )
        for kind, text in reversed(notices.items()):
            section.insert(1, notice("", generated(text), classes=["notice", f"notice-{kind}"]))

    def _by_model(self) -> str:
        """A book's own translation of one wording is better than no translation of the other."""
        edition = edition_of(self.config)
        if edition.book.source_language.base != "en":
            return BY_MODEL
        note_file(self.env, guide := edition.book.root / "CONTRIBUTING.md")
        wordings = [BY_MODEL_WITH_GUIDE, BY_MODEL][:: 1 if guide.is_file() else -1]
        own = (each for each in wordings if edition.translations.find(WORDS, Message(each)).text)
        return next(own, wordings[0])


def _is_by_model(config: Config) -> bool:
    edition, codes = edition_of(config), config.proofbook_model_translated
    return edition.translated and is_by_model(edition.book, codes, edition.language)


class CountReviews(SphinxPostTransform):
    """As the page is written, since a mark in any catalog changes what its notice must say."""

    default_priority = 500

    def run(self, **kwargs: Any) -> None:
        edition, _ = edition_of(self.config), edition_of(self.config).words
        if not edition.report.reviewed_words:
            return
        share = _("A person has reviewed all of the translation.")
        if percent := edition.report.unreviewed_percent:
            share = _(
                "A person has reviewed part of it: {percent}% is still only model-translated."
            ).replace("{percent}", str(percent))
        first = _(BY_MODEL_REVIEWED)  # the other wordings, a book's own too, say that nobody has
        for node in self.document.findall(notice):
            if "notice-by-model" in node["classes"]:
                node[:] = [generated(first + " " * (not edition.language.unspaced) + share)]


def notice_to_write(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """The first page is written again when the share that it gives has changed."""
    edition = edition_of(app.config)
    if edition.extracting or not _is_by_model(app.config):
        return []
    edition.report = report(edition.translations, list_messages(env))
    slot, share = f"notice {app.builder.name} {app.outdir}", edition.report.unreviewed_percent

    def finish(app: Sphinx, error: Exception | None) -> None:
        notes(app).put(slot, "", None if error else share)

    if notes(app).get(slot) == share:
        return []
    app.connect("build-finished", finish)
    return [app.config.root_doc]


def _is_source_region(edition: EditionState) -> bool:
    """`language = "en_GB"` with no catalogs says what the pages are in, and lacks nothing."""
    language, source = edition.language, edition.book.source_language
    is_same = language.base == source.base and script_of(language) == script_of(source)
    return is_same and language not in edition.book.languages


class FindUnextracted(SphinxTransform):
    """Text that no catalog can hold would stay untranslated in every edition, in silence."""

    default_priority = 35

    def apply(self, **kwargs: Any) -> None:
        if not edition_of(self.config).extracting:
            return
        page = current_page(self.env)
        extracted = {message.text for message in page.messages}
        for raw in self.document.findall(nodes.raw):
            if "html" not in raw.get("format", "") or raw.astext() in extracted:
                continue
            if marks_of(raw).is_skipped:
                continue
            words = " ".join(Html(raw.astext()).text.split())
            if any(map(str.isalnum, words)):
                _, path, line = use_at(raw, "")
                problem = f"text in an HTML block cannot be translated: {words[:40]!r}"
                advice = 'write it in Markdown, or add "raw" to gettext_additional_targets'
                page.faults.append(warning(path, line, f"{problem}; {advice}", "untranslatable"))
