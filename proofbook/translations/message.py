"""What a book offers for translation."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from proofbook.base.faults import Fault
from proofbook.base.files import digest
from proofbook.translations.outline import Outline
from proofbook.translations.po import entry_key

if TYPE_CHECKING:
    from proofbook.measuring.errands.examples import Example

#: The catalogs of no page: the book's title with the tool's words, and Sphinx's words.
WORDS, SPHINX_WORDS = "proofbook", "sphinx"
GLOSSARY_TERM = "Glossary term."
LABEL = "A label in the drawing "
INTERFACE = "Interface: "
SUBSTITUTION = "The value of the substitution "
#: Starts the text of a message that names an image's file.
IMAGE = ".. image:: "
#: The kinds of message that stand in code and in a proof's output.
COMMENT, PRINTED = "comment", "printed"
#: The context of text that is not to be translated. gettext lets no entry have it.
SKIPPED = "\x04"


class Links(tuple[tuple[str, str], ...]):
    """All of a page's, which are hashed with each of its messages, and so by their number alone."""

    def __hash__(self) -> int:
        return len(self)


class Dialect(NamedTuple):
    """The settings of a page's parser where it met a message, so that `check` can read it alike."""

    settings: str = "{}"  # JSON: MyST's, or docutils'
    links: tuple[tuple[str, str], ...] = ()  # Markdown's link definitions: label and address
    roles: tuple[tuple[str, str], ...] = ()  # other names for roles; "" is the default role
    own_rules: str = ""  # names the syntax of a parser that its settings cannot make again


@dataclass(frozen=True)
class Message:
    """`kind` says how the text is read, and so what its translation must keep:

    markdown  MyST inline text
    rst       reStructuredText inline text
    plain     no markup, except `{name}` fields: claims, labels, titles and interface words
    alt       no markup, except {measured} and {constant} roles
    literal   a code block
    comment   the words of a comment or docstring; its dialect names the language and the marks
    printed   a phrase that a proof prints, with `{name}` fields
    math      a displayed formula
    html      a block of raw HTML
    raw       a raw block for another format, which is held to the rules for TeX
    fixed     an instruction to the browser, which Sphinx lists though it has no words
    unknown   inline text of a parser that proofbook does not know
    """

    text: str
    path: Path = Path()
    line: int = 0
    kind: str = "plain"
    comment: str = ""
    dialect: Dialect = Dialect()  # noqa: RUF009
    home: str = ""  # the catalog of the page that this was included from
    context: str | None = None  # gettext's msgctxt, which parts two uses of one text
    is_heading: bool = False
    note: str = ""  # the author's, for translators

    @property
    def key(self) -> str:
        """Equal to that of its entry."""
        return entry_key(self.text, self.context)

    @property
    def passage(self) -> str:
        """Its name in the pages of a site, which is the same in every language."""
        return digest(self.key)[:8]

    @property
    def is_interface(self) -> bool:
        """Whether these are the tool's own words, for which the package ships translations."""
        return self.comment.startswith(INTERFACE)


class Listing(NamedTuple):
    """Shown code whose comments are messages."""

    code: str
    language: str
    file: str = ""  # of a proof
    is_numbered: bool = False  # so each line must keep its number
    lines: tuple[int, ...] | None = None  # those of an excerpt
    context: str | None = None


class Phrase(NamedTuple):
    """Words that a proof prints."""

    text: str
    is_listed: bool = False  # by the page, and not found in the script
    context: str | None = None


class Shows(NamedTuple):
    """One use of a proof, with what is translated in it."""

    proof: str
    path: Path
    line: int
    phrases: list[Phrase]


class Passage(NamedTuple):
    """A message or a code block where it stands in a page, or the claims of a proof."""

    message: Message
    formats: frozenset[str]  # those that must show it
    flow: int  # the passages of a page that share this come in order, in any format
    text: str = ""  # as the page was left after reading, when an extension may have changed it
    proof: str = ""  # whose claims stand here
    is_called: bool = False  # it is shown only where a message calls for it, as a footnote is
    listing: Listing | None = None


@dataclass
class Extraction:
    """What reading a book's pages has found."""

    catalogs: dict[str, list[Message]] = field(default_factory=dict)
    #: By catalog: names and switches of front matter, which earlier releases gave an entry.
    unlisted: dict[str, list[Message]] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    #: By page, in the book's order: each `name.key:spec` with its file and line; each proof shown.
    quotes: dict[str, list[tuple[str, Path, int]]] = field(default_factory=dict)
    proofs: dict[str, list[str]] = field(default_factory=dict)
    outputs: dict[str, list[Shows]] = field(default_factory=dict)  # those that have phrases
    listings: dict[str, list[Listing]] = field(default_factory=dict)  # by catalog; with comments
    #: Those of {expect}, and the role and words of each {plural} and {choice} with its expression.
    conditions: list[tuple[str, Path, int]] = field(default_factory=list)
    wordings: list[tuple[str, str, tuple[str, Path, int]]] = field(default_factory=list)
    #: By format and page: the quotes and proofs among those that the format need not show.
    left_out: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    #: By page: the name of its catalog, and its passages.
    passages: dict[str, tuple[str, list[Passage]]] = field(default_factory=dict)
    #: By its name in a site: each file that a page offers with {download}.
    downloads: dict[str, Path] = field(default_factory=dict)
    #: What `check` has run: each {source} role's target with its place, and each page's examples.
    symbols: list[tuple[str, Path, int]] = field(default_factory=list)
    examples: dict[str, list[Example]] = field(default_factory=dict)
    drawings: list[str] = field(default_factory=list)  # those that pages show
    outline: Outline = field(default_factory=Outline)  # titles, sections and pictures
    engine: str = ""  # LaTeX's
    key: str = ""  # changes with anything that this was read from
