"""A proof's files as listings, and the way from a page's code to its translations."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.base.faults import BookError
from proofbook.base.files import decode
from proofbook.translations.message import COMMENT, PRINTED, Listing, Message

if TYPE_CHECKING:
    from proofbook.measuring import Proof

LARGEST_PRINTED = 64 * 1024  # bytes of a helper or an input; more is data, not reading
#: Gives a message's translation, if it has one.
Translate = Callable[[Message], str | None]


def script_listing(script: Proof) -> Listing:
    return Listing(script.source.rstrip("\n"), script.kind.language, script.path.name)


def file_listing(path: Path) -> Listing | None:
    """That of a helper or an input, unless it is data."""
    try:
        text = decode(path.read_bytes(), path) if path.stat().st_size <= LARGEST_PRINTED else "\0"
    except BookError:
        return None
    if "\0" in text:
        return None
    text = text.replace("\r\n", "\n")
    if path.suffix == ".py":  # asking Pygments would load its plugins
        return Listing(text, "python", path.name)
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(path.name)
    return Listing(text, lexer.aliases[0] if lexer else "none", path.name)


def finder(find: Translate, messages: Iterable[Message]) -> Translate:
    """Only what reading the pages has listed is translated, since only that has been checked."""
    listed = {(m.key, m.kind, m.dialect): m for m in messages if m.kind in {COMMENT, PRINTED}}

    def translate(message: Message) -> str | None:
        own = listed.get((message.key, message.kind, message.dialect))
        return find(own) if own else None

    return translate
