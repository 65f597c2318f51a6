"""Times proofbook against stock Sphinx. docs/speed.md has the method and the figures."""

from __future__ import annotations

import argparse
import compileall
import importlib
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import growing_books as growing
from generated_book import PROOFBOOK_CONF, STOCK_CONF, write_book
from timing import Cost, forked, medians, proofbook, python

from proofbook.base.cache import Cache
from proofbook.book import Book

ROOT = Path(__file__).resolve().parent.parent
PAGES = 12
NINE_MORE = ("zh_CN", "zh_TW", "ja", "ko", "de", "es", "fr", "it", "pt_BR")
SITE_AND_EPUB = ("build", "-f", "html", "-f", "epub")
WORK = {
    "English HTML and EPUB": ("proofbook", *SITE_AND_EPUB, "-l", "en"),
    "Chinese HTML and EPUB": ("proofbook", *SITE_AND_EPUB, "-l", "zh_CN"),
    "Chinese LaTeX": ("sphinx", "-c", ".", "-b", "latex", "-Dlanguage=zh_CN", "source", "build"),
    "`check`": ("proofbook", "check"),
    "`update`": ("proofbook", "update"),
}
GROWTH = [
    ("glossary terms", growing.glossary, 150, "English HTML and EPUB"),
    ("glossary terms", growing.glossary, 150, "Chinese HTML and EPUB"),
    ("glossary terms", growing.glossary, 150, "`check`"),
    ("reworded messages", growing.reworded, 300, "`update`"),
    ("lines in a paragraph", growing.long_paragraph, 400, "Chinese HTML and EPUB"),
    ("lines in a reworded paragraph", growing.reworded_paragraph, 150, "`update`"),
    ("quotes from one list", growing.quotes, 200, "Chinese HTML and EPUB"),
    ("spaces in a run", growing.spaces, 4000, "Chinese HTML and EPUB"),
    ("link definitions", growing.links, 300, "`check`"),
    ("footnotes", growing.footnotes, 150, "Chinese LaTeX"),
    ("short pages", growing.pages, 40, "English HTML and EPUB"),
    ("headings", growing.headings, 200, "Chinese LaTeX"),
]
NOISE = 0.1  # seconds by which start-up varies; a smaller cost counts as this much
_edits = itertools.count(1000)


class Row(NamedTuple):
    work: str
    ours: Cost
    other: Cost | None = None
    goal: float | None = None

    def __str__(self) -> str:
        cells = [self.work, f"{self.ours.seconds:.2f} s", "", "", "", ""]
        if self.other and self.goal:
            ratio = self.ours.seconds / self.other.seconds
            missed = "" if ratio <= self.goal else ", missed"
            cells[2:5] = f"{self.other.seconds:.2f} s", f"{ratio:.3f}", f"{self.goal}{missed}"
        cells[5] = f"{self.ours.megabytes:.0f} MB" if self.ours.megabytes else ""
        return f"| {' | '.join(cells)} |"


def stock(book: Path, languages: tuple[str, ...], formats: tuple[str, ...]) -> Cost:
    total = Cost(0)
    for language, builder in itertools.product(languages, formats):
        options = ["-b", builder, "-D", f"language={language}", "-d", f"build/trees/{language}"]
        total += python(
            book, "-m", "sphinx", "-c", ".", *options, "source", f"build/{builder}/{language}"
        )
    return total


def cold(book: Path) -> Path:
    shutil.rmtree(book / "build", ignore_errors=True)
    for compiled in book.glob("locale/**/*.mo"):
        compiled.unlink()
    return book


def edit(catalog: Path) -> str:
    """Changes the last translation that ends a sentence, and returns the new words."""
    words, text = f"修订{next(_edits)}", catalog.read_text(encoding="utf-8")
    before, _, after = text.rpartition('。"')
    catalog.write_text(f'{before}{words}。"{after}', encoding="utf-8")
    return words


def edited(book: Path, name: str = "page005") -> Path:
    edit(book / f"locale/zh_CN/LC_MESSAGES/{name}.po")
    return book


def retitled(book: Path) -> Path:
    """Every other page lists this one."""
    catalog = book / "locale/zh_CN/LC_MESSAGES/page005.po"
    text = re.sub('第 5 章[^"]*', f"第 5 章之 {next(_edits)}", catalog.read_text(encoding="utf-8"))
    catalog.write_text(text, encoding="utf-8")
    return book


def against_stock(folder: Path, repeats: int) -> Iterator[Row]:
    ours, theirs = folder / "ours", folder / "stock"
    write_book(ours, PROOFBOOK_CONF, PAGES, ["zh_CN"])
    write_book(theirs, STOCK_CONF, PAGES, ["zh_CN"])
    everything = ("en", "zh_CN"), ("html", "epub")
    chinese = ("build", "-l", "zh_CN", "-f", "html")
    costs = medians(
        repeats,
        lambda: proofbook(cold(ours), *SITE_AND_EPUB),
        lambda: stock(cold(theirs), *everything),
    )
    yield Row("Cold: `en` and `zh_CN`, HTML and EPUB, against stock", costs[0], costs[1], 0.15)
    costs = medians(
        repeats, lambda: proofbook(ours, *SITE_AND_EPUB), lambda: stock(theirs, *everything)
    )
    yield Row("Nothing changed, against stock", costs[0], costs[1], 0.05)
    costs = medians(
        repeats,
        lambda: proofbook(edited(ours), *chinese),
        lambda: stock(edited(theirs), ("zh_CN",), ("html",)),
    )
    yield Row("One catalog entry changed, against stock", costs[0], costs[1], 0.35)
    yield Row("The same under `serve`, save to served", served_edit(ours, repeats), costs[1], 0.05)
    costs = medians(
        repeats,
        lambda: proofbook(retitled(ours), *chinese),
        lambda: stock(retitled(theirs), ("zh_CN",), ("html",)),
    )
    yield Row("A page's title changed, against stock", costs[0], costs[1], 0.25)
    costs = medians(
        repeats,
        lambda: proofbook(cold(ours), *chinese),
        lambda: proofbook(cold(ours), "build", "-l", "en", "-f", "html"),
    )
    yield Row("Cold Chinese HTML, against English", costs[0], costs[1], 1.25)


def served_edit(book: Path, repeats: int) -> Cost:
    command = [sys.executable, "-P", "-m", "proofbook", "serve", "-l", "zh_CN", "--port", "0"]
    with subprocess.Popen(command, cwd=book, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def save_and_wait() -> Cost:
            time.sleep(1)  # as a person would
            start = time.perf_counter()
            words = edit(book / "locale/zh_CN/LC_MESSAGES/page005.po")
            while words not in opener.open(f"{address}page005.html").read().decode():
                time.sleep(0.01)
            return Cost(time.perf_counter() - start)

        try:
            return medians(repeats, save_and_wait)[0]
        finally:
            server.terminate()


def scaling(folder: Path, repeats: int) -> Iterator[Row]:
    small, long, wide = folder / "small", folder / "long", folder / "wide"
    write_book(small, PROOFBOOK_CONF, PAGES, ["zh_CN"])
    write_book(long, PROOFBOOK_CONF, 10 * PAGES, ["zh_CN"])
    write_book(wide, PROOFBOOK_CONF, PAGES, NINE_MORE)
    costs = medians(
        repeats,
        lambda: proofbook(cold(long), *SITE_AND_EPUB),
        lambda: proofbook(cold(small), *SITE_AND_EPUB),
        lambda: proofbook(cold(wide), *SITE_AND_EPUB),
        lambda: proofbook(cold(wide), *SITE_AND_EPUB, "-l", "en"),
    )
    yield Row("Ten times the pages, against the usual book", costs[0], costs[1], 11)
    yield Row("Ten languages, against English alone", costs[2], costs[3], 11)


def growth(folder: Path, repeats: int) -> Iterator[Row]:
    """In seconds of CPU, less those of the same book at its smallest."""
    from proofbook.building.starting import preload

    def cpu(shape: growing.Shape, size: int, work: str) -> float:
        return forked(growing.write_growing(folder / "book", shape, size), *WORK[work]).cpu

    whole = proofbook(growing.write_growing(folder / "book", growing.reworded, 10_000), "update")
    label = "`update` of 10,000 reworded messages, CPU with start-up, against 15 s"
    yield Row(label, Cost(whole.cpu, whole.megabytes), Cost(15), 1)
    preload(Cache(folder / "cache"))
    importlib.import_module("pypinyin")
    for what, shape, size, work in GROWTH:
        # The sizes take turns, and the least of each counts: a difference magnifies any drift.
        turns = [(2, size, 2, size, 10 * size)] * min(repeats, 3)
        runs = [(n, cpu(shape, n, work)) for turn in turns for n in turn]
        start, small, large = (min(c for n, c in runs if n == m) for m in (2, size, 10 * size))
        costs = Cost(large - start), Cost(max(small - start, NOISE))
        yield Row(f"{10 * size:,} {what} against {size:,}: {work}, CPU", *costs, 15)


def real_book(folder: Path) -> Path:
    for name in ("source", "locale", "proofs"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "conf.py", folder)
    return folder


def commands(folder: Path, repeats: int) -> Iterator[Row]:
    book = real_book(folder)
    (english,) = medians(repeats, lambda: proofbook(cold(book), "build", "-l", "en", "-f", "html"))
    proofbook(book, "check")
    costs = medians(
        repeats,
        lambda: proofbook(edited(book, "00-map"), "check"),
        lambda: proofbook(edited(book, "00-map"), "status"),
    )
    for name, cost in zip(("check", "status"), costs, strict=True):
        yield Row(f"`{name}` after a catalog edit, against cold English HTML", cost, english, 0.25)
    chinese = ("build", "-l", "zh_CN", "-f", "html")
    costs = medians(
        repeats,
        lambda: proofbook(cold(book), *chinese),
        lambda: proofbook(edited(book, "00-map"), *chinese),
    )
    yield Row("Chinese HTML after a catalog edit, against cold", costs[1], costs[0], 0.10)


def make_book(folder: Path, repeats: int) -> Iterator[Row]:
    book = real_book(folder)
    yield Row("`make book`, cold (one run)", proofbook(book, "build") + proofbook(book, "audit"))
    (warm,) = medians(repeats, lambda: proofbook(book, "build") + proofbook(book, "audit"))
    yield Row("`make book`, nothing changed", warm)


def proofs(folder: Path, repeats: int) -> Iterator[Row]:
    book = real_book(folder)
    known = Book.open(book).proofs
    scripts = [
        proof.path for name in known.names() if known.record(name) and (proof := known.get(name))
    ]
    by_hand = sum((python(script.parent, script.name) for script in scripts), Cost(0))
    yield Row("All proofs, against by hand (one run)", proofbook(book, "measure"), by_hand, 1.05)


GROUPS: dict[str, Callable[[Path, int], Iterator[Row]]] = {
    "stock": against_stock,
    "scaling": scaling,
    "commands": commands,
    "book": make_book,
    "proofs": proofs,
    "growth": growth,  # last, since what it imports would count as the memory of later commands
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of: {', '.join(GROUPS)}")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    # pip compiled Sphinx when it installed it; PYTHONDONTWRITEBYTECODE must not handicap one side.
    compileall.compile_dir(ROOT / "proofbook", quiet=1)
    print("| Work | Median | Other side | Ratio | Target | Peak a process |\n" + "|---" * 6 + "|")
    for name in options.groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            for row in GROUPS[name](Path(folder), options.repeats):
                print(row, flush=True)


if __name__ == "__main__":
    main()
