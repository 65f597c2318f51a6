"""From a catalog's bytes to its text, remembering how the editor saved it."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode
from proofbook.translations.po import Saved

_DECLARED = re.compile(rb"Content-Type:[^\n]*?charset=([\w.:-]+)", re.IGNORECASE)
_PLAIN = rb"msgid +AGE- \u0061"  # which UTF-16, UTF-7 and unicode_escape would each change
_HEADER_BYTES = 10_000
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def catalog_text(data: bytes, path: Path) -> tuple[str, Saved, list[Fault]]:
    """The text with plain line ends, how it was saved, and any warning. Raises BookError."""
    faults: list[Fault] = []
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    data = data[len(mark) :]
    encoding = _MARKS[mark] if mark else _declared_encoding(data, path, faults)
    text = decode(data, path, encoding)
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    return text, Saved(encoding, mark, newline), faults


def _declared_encoding(data: bytes, path: Path, faults: list[Fault]) -> str:
    start = re.search(rb'^msgid[ \t]*""\s*msgstr((?:\s*".*")+)', data, re.MULTILINE)
    declared = start and _DECLARED.search(
        re.sub(rb'"[ \t\r]*\n\s*"', b"", start[1][:_HEADER_BYTES])
    )
    if not start or not declared or declared[1].upper() in {b"CHARSET", b"UTF-8", b"ASCII"}:
        return "utf-8"
    name = declared[1].decode("ascii")
    line = data.count(b"\n", 0, max(data.find(b"charset="), start.start())) + 1
    try:
        if _PLAIN.decode(name, "replace") != _PLAIN.decode():  # idna and its kin refuse
            raise LookupError
    except (LookupError, UnicodeError):
        message = f"a catalog cannot be in charset {name!r}; use UTF-8"
        raise BookError(Fault(path, line, message)) from None
    encoding = codecs.lookup(name).name
    if encoding != "utf-8" and _is_plainly_utf8(data, encoding):
        message = f"the header says charset={name} but the file is UTF-8; write charset=UTF-8"
        faults.append(Fault(path, line, message, warning=True, kind="proofbook.catalog"))
        return "utf-8"
    return encoding


def _is_plainly_utf8(data: bytes, declared: str) -> bool:
    """An editor saves as UTF-8 and leaves the old header, by which the text would be garbage."""
    try:
        text = data.decode("utf-8")
    except UnicodeError:
        return False
    # A few two-byte characters of GBK and its kin are UTF-8 by chance; three-byte ones are not.
    has_double_bytes = len(b"\xb5\xc6".decode(declared, "replace")) == 1
    return max(text) >= ("\u0800" if has_double_bytes else "\x80")
