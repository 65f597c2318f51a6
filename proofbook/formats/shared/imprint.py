"""What the copyright page says."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from proofbook.base.languages import find_language
from proofbook.formats import FORMATS, PDF, Format
from proofbook.formats.shared.identity import bad_setting
from proofbook.sphinxext.state import edition_of


def copyrights(config: Config) -> list[str]:
    notices = [config.copyright] if isinstance(config.copyright, str) else config.copyright
    return [f"© {notice}" for notice in notices if notice]


def imprint(config: Config, format: Format) -> list[list[str]]:
    """The lines of each paragraph of the free text, and then this edition's ISBN."""
    lines = map(str.strip, config.proofbook_copyright_text.splitlines())
    paragraphs = [list(group) for has_text, group in groupby(lines, bool) if has_text]
    number = isbn(config, format)
    return [*paragraphs, [f"ISBN {number}"]] if number else paragraphs


def isbn(config: Config, format: Format) -> str:
    """An ISBN belongs to one edition, so no translation takes that of its source."""
    edition, found = edition_of(config), {}
    for key, number in _by_edition(config).items():
        code, _, name = str(key).partition(".")
        if edition.book.language(code) == edition.language:
            found[name] = str(number)
    return found.get(format.name) or ("" if format.is_site else found.get("", ""))


def isbn_digits(number: str) -> str:
    return re.sub(r"[\s\-\u2010-\u2015]", "", number).upper()


def check_isbns(app: Sphinx) -> None:
    config = app.config
    for key, number in _by_edition(config).items():
        code, _, name = str(key).partition(".")
        if not find_language(code) or name not in {"", *FORMATS}:
            problem = f"{key!r} names no edition; write such as 'en' or 'en.{PDF.name}'"
        elif not _adds_up(isbn_digits(str(number))):
            problem = f"{number!r} is no ISBN: it needs 13 or 10 digits, the last of which fits"
        else:
            continue
        raise bad_setting(config, "proofbook_isbn", problem)


def _by_edition(config: Config) -> dict[Any, Any]:
    given, source = config.proofbook_isbn, edition_of(config).book.source_language
    return given if isinstance(given, dict) else {source.folder: given} if given else {}


def _adds_up(digits: str) -> bool:
    if re.fullmatch("97[89][0-9]{10}", digits):
        return sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(digits)) % 10 == 0
    if re.fullmatch("[0-9]{9}[0-9X]", digits):
        return sum("0123456789X".index(digit) * n for n, digit in enumerate(digits, 1)) % 11 == 0
    return False
