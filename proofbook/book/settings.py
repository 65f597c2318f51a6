"""The settings that proofbook adds to conf.py."""

from __future__ import annotations

from typing import Any

SETTINGS: dict[str, Any] = {
    "proofbook_source_language": "",
    "proofbook_proofs_dir": "",
    "proofbook_python": "",
    "proofbook_subtitle": "",
    "proofbook_chapter_label": "",  # such as "Part {number}"
    "proofbook_first_chapter": 1,
    "proofbook_accent": "#1f6f8b",
    "proofbook_cover": "",  # the name of a drawing
    "proofbook_copyright_text": "",  # paragraphs for the copyright page
    "proofbook_isbn": "",  # the source language's, or a dict with keys such as "ja" and "ja.epub"
    "proofbook_english_numbers": False,  # 1,234.5 in every language
    "proofbook_words": [],  # phrases of the book's own directives, for proofbook.po
    "proofbook_model_translated": [],  # language codes
    "proofbook_translate_svg": False,
    "proofbook_repository": "",  # an address with {path} and {line} in it
    "proofbook_source_urls": {},  # by package: an address with {version}, {path} and {line}
    "proofbook_run_examples": False,
    "proofbook_translate_comments": False,
    "proofbook_translate_output": False,
}
#: Translated through proofbook.po, before any builder reads them.
TRANSLATED = (
    "project",
    "author",
    "copyright",
    "html_title",
    "html_short_title",
    "epub_title",
    "epub_description",
    "proofbook_subtitle",
    "proofbook_chapter_label",
    "proofbook_copyright_text",
)
