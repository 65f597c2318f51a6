"""Where a language's files are."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.base.kinds import warning
from proofbook.base.languages import Language, find_language, no_language
from proofbook.base.spelling import composed, on_disk
from proofbook.book import Book
from proofbook.book.source_language import SETTING, page_catalogs
from proofbook.translations.message import WORDS


def language_folder(book: Book, language: Language) -> Path:
    """The first folder of this language that exists, or else where it would be made."""
    folders = [locale_dir / language.folder for locale_dir in book.locale_dirs]
    return next((folder for folder in folders if folder.is_dir()), folders[0])


def catalog_path(book: Book, language: Language, name: str) -> Path:
    """The first catalog of this name that exists, or else where it would be made."""
    below = Path("LC_MESSAGES", f"{name}.po")
    for locale_dir in book.locale_dirs:
        if (path := on_disk(locale_dir / language.folder / below)).is_file():
            return path
    return on_disk(language_folder(book, language) / below)


def catalog_paths(book: Book, language: Language, name: str) -> list[Path]:
    """Where a catalog is or could be. As in Sphinx, the first folder's entries win."""
    paths = (each / language.folder / "LC_MESSAGES" / f"{name}.po" for each in book.locale_dirs)
    return list(dict.fromkeys([catalog_path(book, language, name), *map(on_disk, paths)]))


def terms_path(book: Book, language: Language) -> Path:
    return language_folder(book, language) / "terms.toml"


def catalog_files(book: Book, language: Language) -> dict[Path, str]:
    """Every catalog of this language with its name, whether or not a page uses it."""
    folders = [locale_dir / language.folder for locale_dir in book.locale_dirs]
    return {
        path: composed(path.relative_to(folder).with_suffix("").as_posix()).removeprefix(
            "LC_MESSAGES/"
        )
        for folder in folders
        for path in sorted(folder.rglob("[!.]*.po"))
    }


def book_path(book: Book, path: Path) -> str:
    """The path as the book's repository knows it, or nothing for a file that lies outside."""
    return path.relative_to(book.root).as_posix() if path.is_relative_to(book.root) else ""


def translated_source(book: Book) -> list[Fault]:
    """Tools leave empty or copied catalogs for the source. Translated ones are a sign of a slip."""
    for path in page_catalogs(book.locale_dirs, book.source_language):
        from proofbook.translations.po.read import read_catalog

        if any(e.translated and e.msgstr != e.msgid for e in read_catalog(path).entries):
            problem = f"this catalog is not used, as {taken_for(book.source_language)}"
            return [warning(path, 0, problem, "catalog")]
    return []


def taken_for(source: Language) -> str:
    return f"the pages are taken to be in {source.english_name}; if they are not, set {SETTING}"


def chosen_languages(book: Book, codes: Sequence[str], *, new: bool = False) -> list[Language]:
    """The translations that these codes name, or all. With `new`, one need not exist yet.

    A source that is not in English is then among them, if it is named or gives the tool's words.
    """
    chosen: dict[str, Language] = {}
    for code in codes:
        language = book.language(code) or find_language(code)
        if language is None:
            raise BookError(Fault(book.locale_dirs[0], 0, no_language(repr(code))))
        if not new and language not in book.languages:
            message = f"there is no {code!r} here; start it with `proofbook update -l {code}`"
            raise BookError(Fault(book.locale_dirs[0], 0, message))
        chosen.setdefault(
            language.folder if language in book.languages else language.code, language
        )
    languages = chosen.values() if codes else book.languages
    source = book.source_language
    wanted = new and book.reads_catalogs(source)
    wanted = wanted and (bool(codes) or catalog_path(book, source, WORDS).is_file())
    return [language for language in languages if language != source or wanted]
