"""Text in the source's language: in its own edition, and where a translation lacks it."""

from __future__ import annotations

import re
from typing import Any, cast

from docutils import nodes
from docutils.utils import normalize_language_tag
from docutils.utils.smartquotes import educate_tokens, smartchars
from sphinx import addnodes
from sphinx.config import Config
from sphinx.transforms import SphinxSmartQuotes, SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import traverse_parent

from proofbook.base.writing_systems import joins_without_space
from proofbook.sphinxext.pages import current_page, pages_of
from proofbook.sphinxext.state import edition_of

_LATER, _SKIPPED = "proofbook_language", "proofbook_skipped"
_AS_TYPED = nodes.FixedTextElement | nodes.literal | nodes.math | nodes.raw


def mark_untranslated(node: nodes.TextElement, config: Config) -> None:
    """Docutils turns the class into `lang`, and picks quotation marks by it."""
    language = f"language-{edition_of(config).book.source_language.tag}"
    text = [child for child in node.children if not isinstance(child, addnodes.index)]
    rest = [child for child in node.children if isinstance(child, addnodes.index)]
    wrapper = nodes.inline("", "", *text, classes=["untranslated", language])
    node[:] = [wrapper, *rest]
    if _quotes(config):
        node["classes"].append(language)
    else:  # docutils would warn of a language that it has no marks for
        node[_LATER], wrapper["support_smartquotes"] = language, False


def mark_skipped(node: nodes.TextElement, config: Config) -> None:
    """It needs the source's fonts and direction too."""
    mark_untranslated(node, config)
    cast("nodes.Element", node[0])[_SKIPPED] = True


class UnmarkSkipped(SphinxPostTransform):
    """Styles and scripts point out what lacks a translation, and this lacks none."""

    default_priority = 400
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        page = pages_of(self.env).get(self.env.docname)
        for wrapper in self.document.findall(nodes.inline) if page and page.skipped else ():
            if wrapper.get(_SKIPPED):
                wrapper["classes"].remove("untranslated")


def _quotes(config: Config) -> str:
    """docutils' name for the quotation marks of the source, if its own edition gets any."""
    source = edition_of(config).book.source_language
    if source.sphinx in config.smartquotes_excludes.get("languages", ()):
        return ""
    return next((tag for tag in normalize_language_tag(source.tag) if tag in smartchars.quotes), "")


class SourceQuotes(SphinxSmartQuotes):
    """Sphinx leaves the whole of a Chinese or Japanese page alone, its untranslated text too.

    Only quotes are curled: dashes and ellipses would spoil an --option or an address.
    """

    default_priority = SphinxSmartQuotes.default_priority + 1

    def apply(self, **kwargs: Any) -> None:
        if not (page := current_page(self.env)).untranslated and not page.skipped:
            return
        config, language = self.config, _quotes(self.config)
        if not language:
            for node in self.document.findall(nodes.TextElement):
                node["classes"] += filter(None, [node.attributes.pop(_LATER, "")])
        elif config.smartquotes and "q" in config.smartquotes_action and not self.is_available():
            for wrapper in self.document.findall(nodes.inline):
                if "untranslated" in wrapper["classes"]:
                    texts = list(wrapper.findall(nodes.Text))
                    curled = educate_tokens(self.get_tokens(texts), "q", language)
                    for text, new in zip(texts, curled, strict=True):
                        text.parent.replace(text, nodes.Text(new))


class JoinLines(SphinxTransform):
    """In reStructuredText too, a line break in Chinese or Japanese stands for nothing."""

    default_priority = 36  # after the values are filled in

    def apply(self, **kwargs: Any) -> None:
        if not edition_of(self.config).book.source_language.unspaced:
            return
        for block in self.document.findall(nodes.paragraph):
            texts = list(block.findall(nodes.Text))
            typed = ["", *map(str, texts), ""]
            for text, before, after in zip(texts, typed, typed[2:], strict=False):
                if "\n" in text and not any(traverse_parent(text.parent, _AS_TYPED)):
                    joined = _joined(before[-1:], str(text), after[:1])
                    text.parent.replace(text, nodes.Text(joined))


def _joined(before: str, text: str, after: str) -> str:
    def joint(found: re.Match[str]) -> str:
        at = found.start()
        sides = text[at - 1] if at else before, text[at + 1 : at + 2] or after
        return "" if joins_without_space(*sides) else "\n"

    return re.sub("\n", joint, text)
