"""A book with every kind of input, an edit to each, and a clean build to compare with."""

import os
import shutil

from books import TestBook
from mishaps import MISHAPS, outputs, picture

EPOCH = {"SOURCE_DATE_EPOCH": "1700000000"}
SENTENCE = "It costs {measured}`cost.n`; see [](two.md) and {numref}`bars`."
DRAWING = """\
import math, palette
from pathlib import Path
from matplotlib.figure import Figure


def bars(records, _):
    figure = Figure(figsize=(2, 1))
    figure.text(0.1, 0.5, _("Cost") + f" {records['cost']['n']} v0")
    figure.text(0.1, 0.1, palette.NAME + (Path(__file__).parents[2] / "data.txt").read_text())
    return figure
"""
FILES = {
    "source/index.md": "# Book\n```{toctree}\n:numbered:\n:glob:\n\n*\n```\n```{colophon}\n```\n",
    "source/one.md": f"# One\n\n{SENTENCE}\n\nPlain v0.\n\n```{{include}} ../part.txt\n```\n",
    "source/two.md": "# Two v0\n```{proof} cost\n```\n```{drawing} bars\n:alt: B.\n\nBars.\n```\n",
    "source/drawings/bars.py": DRAWING,
    "proofs/cost.py": 'import random\nmeasured = {"n": random.randrange(10**9)}\nprint("v0")\n',
    "part.txt": "Included v0.\n",
    "source/drawings/palette.py": 'from shades import SHADE\nNAME = "v0" + SHADE\n',
    "source/drawings/shades.py": 'SHADE = "v0"\n',
    "data.txt": "v0",
    "styles/own.css": "p::after { content: 'v0' }\n",
    "layouts/page.html": '{% extends "!page.html" %}{% block body %}v0{{ super() }}{% endblock %}',
    "extra/.htaccess": "# v0\n",
    "art/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"><title>v0</title></svg>',
    "art/photo.png": picture(0),
    "tex/own.sty": r"\AtEndDocument{Style v0}",
    "ext/own.py": "from own_words import WORD\ndef setup(app):\n"
    "    app.connect('source-read', lambda app, name, text: text.append(text.pop() + WORD))\n"
    "    app.connect('config-inited', lambda app, c: c.html_static_path.append('added'))\n",
    "ext/own_words.py": 'WORD = "\\nExtension v0.\\n"\n',
    "added/added.css": "/* v0 */\n",
}
FILES["source/one.md"] += "\n![Photo](../art/photo.png)\n"
# What pages keep of each other: previews, and a proof's list of the values that are quoted.
FILES["source/one.md"] += "\nA {term}`loaf`, and [a table](#prices).\n"
FILES["source/words.md"] = "# Words\n\n```{glossary}\nloaf\n  Bread v0.\n```\n"
FILES["source/words.md"] += "\n```{table} Prices\n:name: prices\n\n| a |\n|---|\n| 1 |\n```\n"
FILES["source/sums.md"] = "# Sums\n\nTwice is {measured}`= 2 * cost.n`, and no more.\n"
SETTINGS = r"""
import sys
sys.path.insert(0, str(__import__("pathlib").Path("ext").resolve()))
extensions += ["own"]
author = "Writer v0"
html_static_path, html_css_files, epub_css_files = ["styles"], ["own.css"], ["own.css"]
templates_path, html_extra_path, html_logo = ["layouts"], ["extra"], "art/logo.svg"
latex_additional_files, latex_elements = ["tex/own.sty"], {"preamble": r"\usepackage{own}"}
"""


def new_book(root):
    book = TestBook(root, FILES, SETTINGS + MISHAPS)
    book.translate("one", {SENTENCE: "{measured}`cost.n`，见[](two.md)和{numref}`bars` v0。"})
    book.translate("two", {"Cost": "Preis v0"})
    return book


def revise(name):
    def edit(book):
        # The time stays as it was, as when a file comes back from a backup.
        before = (book.root / name).stat()
        book.edit(name, "v0", "v01")
        os.utime(book.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))

    return edit


def toggle(name, content):
    def edit(book):
        path = book.root / name
        if not path.exists():
            book.write({name: content})
        elif name.startswith("locale"):
            shutil.rmtree(path.parent.parent)
        else:
            path.unlink()

    return edit


EDITS = {
    "page": revise("source/one.md"),
    "title": revise("source/two.md"),
    "catalog": revise("locale/zh_CN/LC_MESSAGES/one.po"),
    "label": revise("locale/zh_CN/LC_MESSAGES/two.po"),
    "script": revise("proofs/cost.py"),
    "record": lambda book: book.run("measure"),
    "drawing": revise("source/drawings/bars.py"),
    "conf": revise("conf.py"),
    "included": revise("part.txt"),
    "definition": revise("source/words.md"),
    "quote": lambda book: book.edit("source/sums.md", "and no more", "or {measured}`cost.n:,`"),
    "another page": toggle("source/extra.md", "# Extra\n```{glossary}\nrye\n  Grain.\n```\n"),
    "another language": toggle("locale/de/LC_MESSAGES/one.po", 'msgid "One"\nmsgstr "Eins"\n'),
    "output deleted": lambda book: (book.root / "build/html/zh_CN/one.html").unlink(),
}
#: Of files that only a setting or some code names.
UNNAMED = {
    "static file": revise("styles/own.css"),
    "another static file": toggle("styles/more.css", "p {}"),
    "template": revise("layouts/page.html"),
    "extra file": revise("extra/.htaccess"),
    "logo": revise("art/logo.svg"),
    "style file": revise("tex/own.sty"),
    "image": lambda book: book.write({"art/photo.png": picture(200)}),
    "drawing's helper": revise("source/drawings/palette.py"),
    "helper's helper": revise("source/drawings/shades.py"),
    "drawing's data": revise("data.txt"),
    "extension's helper": revise("ext/own_words.py"),
    "extension's static file": revise("added/added.css"),
}


def differing(book, formats, folder):
    """Builds in place, and from nothing in a copy. Returns the files that are not the same."""
    book.run("build", *formats, env=EPOCH)
    shutil.rmtree(folder, ignore_errors=True)
    clean = TestBook(folder)
    shutil.copytree(book.root, folder, ignore=shutil.ignore_patterns("build"), dirs_exist_ok=True)
    # Forks share one order of sets, and a new interpreter has another.
    clean.run("build", *formats, env=EPOCH | {"PYTHONHASHSEED": "7"})
    ours, theirs = outputs(book), outputs(clean)
    assert theirs
    return sorted(str(name) for name in ours | theirs if ours.get(name) != theirs.get(name))
