"""The words of the review pages."""

from __future__ import annotations

from proofbook.translations.lookup import Words


def page_words(_: Words) -> dict[str, str]:
    return {
        "review": _("Translation review"),
        "about": _(
            "The original and its translation, side by side, with measured values in place."
        ),
        "page": _("Page"),
        "all": _("All pages"),
        "tool": _("Title and interface"),
        "read": _("Read this page"),
        "in_page": _("See it in the page"),
        "original": _("Original"),
        "translation": _("Translation"),
        "progress": _("Words translated"),
        "translated": _("Translated"),
        "outdated": _("Outdated"),
        "missing": _("Missing"),
        "faulty": _("Faulty"),
        "warnings": _("Warnings"),
        "reviewed": _("Reviewed"),
        "unreviewed": _("Not reviewed"),
        "only": _("Show only what needs work"),
        "context": _("Context"),
        "changed": _("What changed in the original"),
        "error": _("Error"),
        "warning": _("Warning"),
    }
