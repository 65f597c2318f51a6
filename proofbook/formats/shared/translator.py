"""What the site and the EPUB write alike: values, proofs and math."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, ClassVar

from docutils import nodes
from markupsafe import Markup
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from proofbook.base.writing_systems import HAN
from proofbook.formats.shared.contents import equation_number
from proofbook.formats.shared.listings import with_messages
from proofbook.formats.shared.mathml import to_mathml
from proofbook.formats.shared.tex import Macros, MathError
from proofbook.sphinxext.state import edition_of

logger = logging.getLogger(__name__)

_VALUE = r'(a class="measured-link[^>]*><)?span class="measured"[^>]*>[^<]{1,20}</span>(?(1)</a>)'
_UNIT = rf"[nµμm]?s\b|[kKMGT]?i?(?:B|Hz|FLOP)\b|%|×|[{HAN}]"  # the last is such as 倍 or 个
_NUMBERED = r'span class="std std-(?:numref|doc|ref)">(?=[^<]*\d)[^<]{1,10}</span>'  # "Fig. 0.3"
_PHRASE = re.compile(rf"<(?:{_VALUE} (?:{_UNIT})|{_NUMBERED})", re.ASCII)  # "<" first, for speed
_TURNING = nodes.bullet_list | nodes.enumerated_list | nodes.definition_list | nodes.table


def keep_together(html: str) -> str:
    """Marks short phrases with a class, as a no-break space would differ from the print."""
    return _PHRASE.sub(r'<span class="unbroken">\g<0></span>', html)


def _is_wholly_in(language: str, node: Any) -> bool:
    """A list with nothing translated takes its bullets along, and a table its columns."""
    if not isinstance(node, _TURNING):
        return language in node.get("classes", ())
    messages = [each for each in node.findall(nodes.TextElement) if "translated" in each]
    has_words = any(language in each["classes"] for each in messages)
    return has_words and not any(each["translated"] for each in messages)


class SharedTranslator(HTML5Translator):
    # Each format's stylesheet has its own names for the parts of an equation.
    equation_class: ClassVar[str]
    equation_html: ClassVar[str]
    number_class: ClassVar[str]
    uses_mathml: bool

    def add(self, html: str, /, *values: object, **named: object) -> None:
        """Values are escaped, bar Markup."""
        self.body.append(str(Markup(html).format(*values, **named)))

    def words(self, phrase: str) -> str:
        return edition_of(self.config).words(phrase)

    @cached_property
    def _opposite_language(self) -> str:
        """The class of untranslated text, if that runs against the edition."""
        edition = edition_of(self.config)
        source = edition.book.source_language
        return f"language-{source.tag}" if source.direction != edition.language.direction else ""

    def starttag(self, node: Any, tagname: str, *args: Any, **attributes: Any) -> str:
        """Untranslated text keeps its own direction."""
        if (language := self._opposite_language) and _is_wholly_in(language, node):
            attributes["dir"] = edition_of(self.config).book.source_language.direction
        return super().starttag(node, tagname, *args, **attributes)

    def visit_measured(self, node: nodes.Element) -> None:
        self.add('<span class="measured" data-measured="{}">', node["expression"])
        self.body.append(f"{self.encode(node.astext())}</span>")
        raise nodes.SkipNode

    def visit_proof(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div", **{"data-proof": node["name"]}))

    def depart_proof(self, node: nodes.Element) -> None:
        self.body.append("</div>\n")

    depart_notice = depart_proof

    def visit_literal_block(self, node: Any) -> None:
        try:
            super().visit_literal_block(node)
        except nodes.SkipNode:
            self.body[-1] = with_messages(self.body[-1], node, self.builder.name != "epub")
            raise

    def visit_math(self, node: Any, math_env: str = "") -> None:
        if not self.uses_mathml:
            return super().visit_math(node)
        self.body.append(self.starttag(node, "span", "", CLASS="math"))
        self.add("{}</span>", self._formula(node, display=False))
        raise nodes.SkipNode

    def visit_math_block(self, node: Any, math_env: str = "") -> None:
        if not self.uses_mathml:
            return super().visit_math_block(node)
        if number := equation_number(self.builder.env, node):
            number = Markup('<span class="{}">({})</span>').format(self.number_class, number)
        self.body.append(self.starttag(node, "div", "", CLASS=self.equation_class))
        math = self._formula(node, display=True)
        self.add(f"{self.equation_html}</div>\n", math=math, number=number)
        raise nodes.SkipNode

    @cached_property
    def _macros(self) -> Macros:
        return Macros(self.config)

    def _formula(self, node: nodes.Element, display: bool) -> Markup:
        try:
            return Markup(to_mathml(node.astext(), display, self._macros))
        except MathError as error:
            logger.warning("%s", error, location=node, type="proofbook", subtype="math")
            return Markup('<code class="tex">{}</code>').format(node.astext())
