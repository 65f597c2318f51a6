"""Fuzzes the catalog reader or the judge, guided by coverage. It needs `pip install atheris`.

    python scripts/fuzz.py reader -max_total_time=120
    python scripts/fuzz.py judge -max_total_time=120

A failing input is left in the working folder as crash-*. Keep what it shows as a test.
"""

from __future__ import annotations

import json
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import atheris
import html5lib

with atheris.instrument_imports(include=["proofbook", "markdown_it", "mdit_py_plugins"]):
    from proofbook.base.languages import find_language
    from proofbook.translations.inline import markdown, rst  # noqa: F401
    from proofbook.translations.message import GLOSSARY_TERM, Dialect, Message
    from proofbook.translations.po import Entry
    from proofbook.translations.po.read import parse_catalog
    from proofbook.translations.po.write import catalog_bytes
    from proofbook.translations.rules import judge
    from proofbook.translations.rules.pieces import INERT_TAGS, WORDED

ROOT = Path(__file__).resolve().parent.parent
MYST = Dialect(json.dumps({"enable_extensions": ["attrs_inline", "dollarmath", "substitution"]}))
MARKDOWN = Message("", kind="markdown", dialect=MYST)
SOURCES = [
    replace(
        MARKDOWN, text="A *b* `c <d>` [e](f.md) {term}`g` {measured}`h.i` ms $j \\text{k}$[^l]"
    ),
    replace(MARKDOWN, text="2 * 3 * a_ {{ 'Go to ' + v }} {own}`two words` <b>x</b> ![y](z.png)"),
    replace(MARKDOWN, text="seed : S", comment=GLOSSARY_TERM),
    Message("A ``b`` `c <d>`_ name_ :ref:`e` [#f]_ |g| https://e.org", kind="rst"),
    Message("{n} of %(all)d, %s"),
    Message("<b>a</b>", kind="html"),
    Message("\\R \\text{a}", kind="math"),
    Message(".. image:: a/b.png", kind="alt"),
]
CHINESE = find_language("zh_CN")


def fuzz_reader(data: bytes) -> None:
    """It never raises, and a sound catalog is written back with the same entries."""
    catalog = parse_catalog.__wrapped__(data, Path("x.po"))
    if not catalog.faults:
        fresh = [replace(entry, source="") for entry in catalog.entries]
        again = parse_catalog.__wrapped__(
            catalog_bytes(replace(catalog, entries=fresh)), Path("x.po")
        )
        texts = ([(e.msgid, e.msgstr, e.fuzzy) for e in each.entries] for each in (catalog, again))
        assert next(texts) == next(texts)


def fuzz_judge(data: bytes) -> None:
    """It never raises, and what passes can be filled in, and has only inert tags for a browser."""
    assert CHINESE
    choice, text = int.from_bytes(data[:1]), data[1:].decode("utf-8", "ignore")
    message = SOURCES[choice % len(SOURCES)]
    entry = Entry(message.text, text, comments=("deliberate",) * (choice >= 128))
    verdict = judge(message, entry, CHINESE, [], "sphinx")
    if verdict.errors or not entry.translated:
        return
    if message.kind == "plain":
        verdict.text.format(n=1)
        re.sub(r"%%|%\(all\)d", "", verdict.text) % "a"
    tags = "".join(span.text for span in verdict.spans if span.kind == "html")
    html = verdict.text if message.kind == "html" else tags
    for element in list(html5lib.parseFragment(html, namespaceHTMLElements=False).iter())[1:]:
        if isinstance(element.tag, str):
            assert element.tag in {*INERT_TAGS, "a"}, element.tag
            assert element.attrib.keys() <= {*WORDED, "href"}, element.attrib
            assert re.match("(?i)https?://|mailto:", element.get("href", "https://"))


def main() -> None:
    name = sys.argv.pop(1)
    seeds = [path.read_bytes() for path in ROOT.glob("tests/cases/*/page.po")]
    if name == "judge":
        extras = '<a href="https://e.org" title="t">x</a><!-- c --> {numref}`%s <f>` $\\frac{1}{2}$'
        texts = [(n, m.text + more) for n, m in enumerate(SOURCES) for more in ("甲", extras)]
        seeds = [bytes([n + mark]) + text.encode() for n, text in texts for mark in (0, 128)]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup(
            [*sys.argv, "-timeout=5", corpus], {"reader": fuzz_reader, "judge": fuzz_judge}[name]
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
