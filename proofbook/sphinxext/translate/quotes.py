"""Quotation marks for the English that is left in a translated page."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from docutils.utils.smartquotes import educate_tokens
from sphinx.transforms import SphinxSmartQuotes

from proofbook.sphinxext.pages import current_page


class EnglishQuotes(SphinxSmartQuotes):
    """Sphinx leaves the whole of a Chinese or Japanese page alone, its English too."""

    def apply(self, **kwargs: Any) -> None:
        config, excluded = self.config, self.config.smartquotes_excludes
        wanted = config.smartquotes and "en" not in excluded.get("languages", ())
        if not wanted or self.is_available():
            return
        if not current_page(self.env).untranslated:
            return
        for english in self.document.findall(nodes.inline):
            if "untranslated" in english["classes"]:
                texts = list(english.findall(nodes.Text))
                curled = educate_tokens(self.get_tokens(texts), config.smartquotes_action, "en")
                for text, new in zip(texts, curled, strict=True):
                    text.parent.replace(text, nodes.Text(new))
