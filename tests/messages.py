"""Messages as a page with MyST's usual extensions would give them."""

import json

from proofbook.translations.inline import as_meant, parse
from proofbook.translations.message import Dialect, Message

MYST = json.dumps({"enable_extensions": ["attrs_inline", "dollarmath", "substitution"]})


def message(text, kind="markdown", **dialect):
    return Message(
        text, kind=kind, dialect=Dialect(MYST if kind == "markdown" else "{}", **dialect)
    )


def meant(translation, kind="markdown", source="x"):
    source = message(source, kind)
    return as_meant(source, parse(source), translation)
