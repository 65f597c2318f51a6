"""What follows from a page's text once it is translated and its values are filled in."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from docutils.utils.smartquotes import educate_tokens
from sphinx import addnodes
from sphinx.transforms import SphinxSmartQuotes, SphinxTransform
from sphinx.util.nodes import clean_astext

from proofbook.base.collation import sort_key
from proofbook.base.faults import Fault
from proofbook.sphinxext.compat import heading_slugs
from proofbook.sphinxext.directives.nodes import generated, notice
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.translations.inline.spans import Html


class RefreshHeadingTitles(SphinxTransform):
    default_priority = 35

    def apply(self, **kwargs: Any) -> None:
        slugs = heading_slugs(self.document)
        for slug, (line, anchor, _english) in slugs.items():
            if (heading := self.document.ids.get(anchor)) is not None:
                title: Any = heading[0] if isinstance(heading, nodes.section) else heading
                slugs[slug] = line, anchor, clean_astext(title)


class AddNotices(SphinxTransform):
    default_priority = 500  # after the page's metadata has been taken from its top

    def apply(self, **kwargs: Any) -> None:
        edition, page = edition_of(self.config), current_page(self.env)
        section, _ = self.document.next_node(nodes.section), edition.words
        if not edition.translated or section is None:
            return
        notices = {}
        named = map(edition.book.language, self.config.proofbook_model_translated)
        by_model = {language.code for language in named if language}
        if self.env.docname == self.config.root_doc and edition.language.code in by_model:
            notices["by-model"] = _(
                "This edition is model-translated from the English, and no person has reviewed it."
                " Corrections are welcome: CONTRIBUTING.md in the book's source shows how."
            )
        if page.untranslated and page.translated:
            notices["partial"] = _("This page is partly translated. The rest is shown in English.")
        elif page.untranslated:
            notices["partial"] = _("This page is not translated yet, and is shown in English.")
        for kind, text in reversed(notices.items()):
            section.insert(1, notice("", generated(text), classes=["notice", f"notice-{kind}"]))


class SortGlossaries(SphinxTransform):
    """Sphinx sorts by code point, which is no order that a Chinese reader knows."""

    default_priority = 501  # after Sphinx's own sorting

    def apply(self, **kwargs: Any) -> None:
        language = edition_of(self.config).language
        for glossary in self.document.findall(addnodes.glossary) if language.base == "zh" else ():
            if glossary["sorted"]:
                terms: Any = glossary[0]
                terms[:] = sorted(terms, key=lambda item: sort_key(item[0].astext(), language))


class FindUnextracted(SphinxTransform):
    """English that no catalog can hold would stay English in every edition, in silence."""

    default_priority = 35

    def apply(self, **kwargs: Any) -> None:
        if not edition_of(self.config).extracting:
            return
        page = current_page(self.env)
        extracted = {message.text for message in page.messages}
        for raw in self.document.findall(nodes.raw):
            if "html" not in raw.get("format", "") or raw.astext() in extracted:
                continue
            words = " ".join(Html(raw.astext()).text.split())
            if any(map(str.isalnum, words)):
                _, path, line = use_at(raw, "")
                problem = f"text in an HTML block cannot be translated: {words[:40]!r}"
                advice = 'write it in Markdown, or add "raw" to gettext_additional_targets'
                page.faults.append(Fault(path, line, f"{problem}; {advice}", warning=True))


class EnglishQuotes(SphinxSmartQuotes):
    """Sphinx leaves the whole of a Chinese or Japanese page alone, its English too.

    Only quotes are curled: dashes and ellipses would spoil an --option or an address.
    """

    def apply(self, **kwargs: Any) -> None:
        config, excluded = self.config, self.config.smartquotes_excludes
        wanted = config.smartquotes and "q" in config.smartquotes_action
        wanted = wanted and "en" not in excluded.get("languages", ())
        if not wanted or self.is_available():
            return
        if not current_page(self.env).untranslated:
            return
        for english in self.document.findall(nodes.inline):
            if "untranslated" in english["classes"]:
                texts = list(english.findall(nodes.Text))
                curled = educate_tokens(self.get_tokens(texts), "q", "en")
                for text, new in zip(texts, curled, strict=True):
                    text.parent.replace(text, nodes.Text(new))
