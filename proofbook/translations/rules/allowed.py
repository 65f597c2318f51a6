"""What a translation may hold. It comes from a stranger, so whatever is not listed is refused.

No mark on an entry lifts these rules.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePosixPath

from proofbook.base.limits import MESSAGE_NESTING
from proofbook.translations.inline import parse
from proofbook.translations.inline.spans import HOLDERS, TEXT_ROLES, Html, Span, split_target
from proofbook.translations.message import GLOSSARY_TERM, IMAGE, SUBSTITUTION, Message
from proofbook.translations.rules import tex
from proofbook.translations.rules.pieces import (
    INERT_TAGS,
    NUMBER_FIELD,
    REFERENCE_ROLES,
    WORDED,
    role_pieces,
)

_HARMLESS = {"text", "escaped", "unclosed", "code", "field", "title", "footnote", "end"}
_HARMLESS |= {"emphasis", "strong", "other", "reference", "target"}
_SHOWING_ROLES = TEXT_ROLES | {"code", "literal", "file", "samp"}
_SHOWING_ROLES |= {"measured", "plural", "choice"}  # whose values other rules hold to the source's
_DOMAINS = {"c", "cite", "cpp", "external", "footcite", "js", "py", "rst"}
_RUNNING_ROLES = {"eval", "glue", "raw"}
_ON_THE_WEB = re.compile(r"(?i)https?://|mailto:")
_IN_THE_BOOK = re.compile(r"(?:inv:|project:)?(?!//)([^:#?\\]*)(?:#.*)?|inv:.*")
_PAGES = {"", ".md", ".rst", ".ipynb", ".html"}
_IMAGES = {".gif", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp", ".*"}
#: A tag, or a run of ASCII with more in it than words and the marks of a sentence.
_NOT_WORDS = re.compile(r"<[^<>]*>|[!-;=?-~]+|[<>]")
_WORDS = re.compile(r"[A-Za-z0-9',!?-]*[.:;]?")
_QUOTED = re.compile(r"""=[ \t\n]*(?:"[^"]*"|'[^']*')""")
_SCRIPT = re.compile(r"(?is)<(script|style)\b.*?(?:</\1\s*>|\Z)")
_MATHJAX = re.compile(r"\\[(\[]|\$\$|\\begin\b")
_NEVER_CLOSED = {"br", "hr", "img", "input", "wbr"}
_WIDE = str.maketrans("\\{}$#%^", "＼｛｝＄＃％＾")


def refusals(message: Message, source: list[Span], text: str, spans: list[Span]) -> Iterator[str]:
    yield from _Allowed(message, source).refusals(text, spans)
    if message.comment == GLOSSARY_TERM and " : " in message.text:
        # The two parts go their own ways, and Sphinx's index prints the key unescaped.
        term, *keys = re.split(" +: +", text)
        yield from _Allowed(message, source).refusals(term, parse(message, term))
        if not _only_words(" ".join(keys), message.text):
            yield "a glossary term's key for the index, after the colon, may hold only words"


class _Allowed:
    def __init__(self, message: Message, source: list[Span]) -> None:
        self.message = message
        self.own = {span[:3] for span in source}
        self.source = source

    def _of_kind(self, kind: str) -> list[Span]:
        return [span for span in self.source if span.kind == kind]

    def refusals(self, text: str, spans: list[Span]) -> Iterator[str]:
        kind, original = self.message.kind, self.message.text
        for span in dict.fromkeys(spans):
            if span.kind not in _HARMLESS and span[:3] not in self.own:
                yield from self._span(span)
        if len(spans) > MESSAGE_NESTING and _depth(spans) > max(
            _depth(self.source), MESSAGE_NESTING
        ):
            yield f"the translation is nested too deeply: the limit is {MESSAGE_NESTING} levels"
        if any(each in text and each not in original for each in "\u202d\u202e"):
            yield "U+202D and U+202E could print a number backwards; use U+2066 to U+2069"
        if any(span.kind == "html" for span in spans):
            ours = _unpaired(self.source)
            for tag in _unpaired(spans) - ours:  # it would reach into the rest of the page
                name = tag.lstrip("/")
                yield f"the HTML tags <{name}> and </{name}> do not pair up"
            for script in (each for each in _SCRIPT.finditer(text) if each[0] not in original):
                yield f"a <{script[1]}> element may only be copied whole from the source"
        if kind in {"math", "raw"}:
            yield from self._formula(text, [original])
        elif kind == "fixed":
            yield "this is an instruction to the browser, and cannot be translated"
        elif kind == "alt" and original.startswith(IMAGE):
            yield from self._image_file(text.removeprefix(IMAGE).strip())
        elif kind != "literal" and "\\" in text:
            yield from self._math_in_prose(spans)

    def _span(self, span: Span) -> Iterator[str]:
        if span.kind == "role":
            yield from self._role(span.name.removeprefix("std:"), span)
        elif span.kind == "formula":
            yield from self._formula(span.text, [each.text for each in self._of_kind("formula")])
        elif span.kind in {"link", "address"}:
            yield from self._link(span.name)
        elif span.kind == "html":
            yield from self._html(span.text)
        elif span.kind == "substitution":
            yield from self._substitution(span)
        elif span.kind != "image" or span.name not in {s.name for s in self._of_kind("image")}:
            yield f"a translation may not add the {span.kind} {span.typed or f'{{{span.text}}}'}"

    def _role(self, name: str, span: Span) -> Iterator[str]:
        title, target = split_target(span.text)
        same = [each for each in self._of_kind("role") if each.name == span.name]
        if name == "math":
            yield from self._formula(span.text, [each.text for each in same])
        elif name == "numref" and target and re.search("[%{}]", NUMBER_FIELD.sub("", title)):
            yield f"{span.typed} may hold no field but %s, {{number}} and {{name}}"
        elif name in _SHOWING_ROLES | REFERENCE_ROLES or re.split("[:+]", name)[0] in _DOMAINS:
            return
        elif same and span.text.isdigit() and all(each.text.isdigit() for each in same):
            return  # such as {issue}`12`
        elif not (twins := [s for s in same if role_pieces(s) == role_pieces(span)]):
            yield f"a translation may not add the role {span.typed}, or change what it names"
        elif name.partition(":")[0] in _RUNNING_ROLES or not (
            (name == "download" and "<" not in title)
            or any(_only_words(span.text, each.text) for each in twins)
        ):
            # Nothing is known of what a book's own role does with its text.
            yield f"in {span.typed} only plain words may differ from the source"

    def _formula(self, formula: str, originals: list[str]) -> Iterator[str]:
        unsafe, frame = tex.unsafe_commands(formula), tex.without_words(formula)
        twins = [each for each in originals if tex.without_words(each) == frame]
        if unsafe and unsafe not in map(tex.unsafe_commands, twins):
            yield f"a formula with {unsafe[0]} may only be copied whole from the source"
        elif not tex.pairs_up(formula) and all(map(tex.pairs_up, twins)):
            yield "a brace, \\left or \\begin in the formula has no partner"

    def _math_in_prose(self, spans: list[Span]) -> Iterator[str]:
        """MathJax, where a book has chosen it, finds formulas in any text."""
        ours, theirs = (
            "".join(s.text for s in each if s.kind in {"text", "escaped"})
            for each in (self.source, spans)
        )
        if _MATHJAX.search(theirs):
            added = set(tex.unsafe_commands(theirs)) - set(tex.unsafe_commands(ours))
            yield from [
                f"MathJax would take {c} for a command" for c in sorted(added) if c[1:2].isalpha()
            ][:1]

    def _link(self, address: str) -> Iterator[str]:
        own = {s.name.removeprefix("./") for s in self.source if s.kind in {"link", "address"}}
        if _ON_THE_WEB.match(address) or address.removeprefix("./") in own:
            return
        inside = _IN_THE_BOOK.fullmatch(address)
        path = posixpath.normpath(inside[1] or "") if inside else ""
        if not inside or PurePosixPath(path).suffix not in _PAGES or self._is_download(path):
            yield f"a translation's link may lead to a page, or be http(s) or mailto; not {address}"

    def _is_download(self, path: str) -> bool:
        """MyST would publish a file that is no page."""
        folders = self.message.path.parents if PurePosixPath(path).suffix in {"", ".html"} else ()
        return any(os.path.isfile(folder / path.lstrip("/")) for folder in folders)

    def _html(self, typed: str) -> Iterator[str]:
        from markdown_it.common.html_re import HTML_TAG_RE

        html, ours = Html(typed), Html("".join(span.text for span in self._of_kind("html")))
        if html.closed and not html.opened:
            is_allowed = html.closed[0] in {*INERT_TAGS, "a", *ours.closed}
        elif html.opened:
            tag, attributes, _ = html.opened[0]
            acting = _acting(attributes)
            known = [_acting(each) for name, each, _ in ours.opened if name == tag]
            if tag == "a" and _ON_THE_WEB.match(acting.get("href") or ""):
                known = [each | {"href": acting["href"]} for each in [{}, *known]]
            is_allowed = acting in known or (tag in INERT_TAGS and not acting)
            # Inside the source's <textarea> and the like, such a value would end that element.
            is_allowed &= not re.search("[<>]", typed[1:-1])
            # To Markdown a no-break space is a space, and to a browser the start of a value.
            is_allowed &= not re.search(r"[^\S \t\n]", _QUOTED.sub("", typed))
        else:
            is_allowed = bool(re.fullmatch("<!--[^<>]*-->", typed))
        is_allowed &= bool(HTML_TAG_RE.fullmatch(typed))
        if not is_allowed:
            advice = "" if html.opened and html.opened[0][1] else "; to print a <, write &lt;"
            yield f"a translation may not add the HTML tag {typed[:80]}, or change it{advice}"

    def _substitution(self, span: Span) -> Iterator[str]:
        name = span.text.strip()
        if self.message.kind == "rst" or (re.fullmatch(r"[\w-]+", name) and name != "env"):
            known = {each.text.strip() for each in self._of_kind("substitution")}
            if self.message.comment.startswith(SUBSTITUTION) and name not in known:
                yield f"a substitution's value may not add {span.typed}, which may hold itself"
            return
        frame, strings = _expression(span.text)
        for our_frame, ours in (_expression(each.text) for each in self._of_kind("substitution")):
            if frame and frame == our_frame and self._only_words_differ(ours, strings):
                return
        yield f"in {span.typed} only the words of a sentence may differ from the source"

    def _only_words_differ(self, ours: list[str], theirs: list[str]) -> bool:
        """What an expression gives is read as Markdown, and its strings may be a format."""
        for old, new in zip(ours, theirs, strict=True):
            marks = (Counter(re.sub(r"[^!-~]|[A-Za-z0-9,.!?'-]", "", each)) for each in (new, old))
            is_prose = " " in old or not old.isascii()
            if new != old and not (is_prose and next(marks) <= next(marks)):
                return False
            if re.findall(r"\{[^{}]*\}|%\S", new) != re.findall(r"\{[^{}]*\}|%\S", old):
                return False
        original, text = "x".join(ours), "x".join(theirs)
        inner = replace(self.message, text=original)
        return not any(_Allowed(inner, parse(inner)).refusals(text, parse(inner, text)))

    def _image_file(self, name: str) -> Iterator[str]:
        """With "image" among the gettext targets, a translation names its own picture."""
        folder = PurePosixPath(self.message.text.removeprefix(IMAGE)).parent
        path = PurePosixPath(name)
        below = path.relative_to(folder) if path.is_relative_to(folder) else path
        is_local = re.fullmatch(r"[\w][\w /.-]*\*?", str(below)) and ".." not in below.parts
        if not is_local or ":" in name or path.suffix.lower() not in _IMAGES:
            yield f"{name} is no picture in or below the folder of the source's"


def _depth(spans: list[Span]) -> int:
    return max(accumulate((s.kind in HOLDERS) - (s.kind == "end") for s in spans), default=0)


def _unpaired(spans: list[Span]) -> Counter[str]:
    """The tags that are left open, and as "/name" those that close nothing."""
    unpaired = Counter[str]()
    for html in (Html(span.text) for span in spans if span.kind == "html"):
        unpaired.update(tag for tag, _, _ in html.opened if tag not in _NEVER_CLOSED)
        for tag in html.closed if not html.opened else ():  # to a browser, <b/> is left open
            unpaired.update({tag: -1} if unpaired[tag] else {f"/{tag}": 1})
    return +unpaired


def _acting(attributes: dict[str, str | None]) -> dict[str, str | None]:
    return {name: value for name, value in attributes.items() if name not in WORDED}


def _only_words(text: str, original: str) -> bool:
    known = set(_NOT_WORDS.findall(original))
    return all(each in known or _WORDS.fullmatch(each) for each in _NOT_WORDS.findall(text))


def _expression(source: str) -> tuple[str, list[str]]:
    """Jinja's tree without its strings, and the strings. Nothing is evaluated."""
    import jinja2
    from jinja2.nodes import Const

    try:
        tree = jinja2.Environment().parse(f"{{{{{source}}}}}")
        constants = [each for each in tree.find_all(Const) if isinstance(each.value, str)]
        strings = [each.value for each in constants]
        for each in constants:
            each.value = ""
        return repr(tree), strings
    except (jinja2.TemplateError, RecursionError, ValueError):
        return "", []


def template_refusals(original: str, text: str, reaches_tex: bool) -> Iterator[str]:
    """For words that themes and Sphinx's LaTeX writer print as they are, with no escaping."""
    html = Message(original, kind="html")
    source, spans = parse(html), parse(html, text)
    yield from _Allowed(html, source).refusals(text, spans)
    ours, theirs = (
        "".join(s.text for s in each if s.kind == "text" or s not in source)
        for each in (source, spans)
    )
    if re.search("[\"']", theirs) and any(theirs.count(c) > ours.count(c) for c in "=`"):
        yield "a straight quote beside = or ` could end an HTML attribute; write “ ” or ’"
    for mark in "\\{}$#%^" if reaches_tex else "":
        if mark in text and mark not in original:
            yield f"{mark} would act in LaTeX or in a template; write {mark.translate(_WIDE)}"


def for_templates(original: str, text: str) -> str:
    """The last step of making such words inert, for what is too usual to refuse."""
    text = text.translate({mark: wide for mark, wide in _WIDE.items() if chr(mark) not in original})
    if "(" in text and not re.search("[\"']", original):  # in a script's string, it could be a call
        text = re.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’")
    return text
