"""Plants faults of meaning in a copy of this book's Chinese, and counts those that `check` finds.

    python scripts/plant_faults.py [--seed N] [--each N] [--missed]

It also lists every warning on the book's own catalogs, each of which would be a false alarm.
The planting knows nothing of how the checks work: it edits the catalogs' text.
"""

from __future__ import annotations

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.translations.lookup import Translations
from proofbook.translations.message import GLOSSARY_TERM, WORDS, Extraction, Message
from proofbook.translations.po import Entry
from proofbook.translations.po.read import read_catalog
from proofbook.translations.po.write import catalog_bytes
from proofbook.translations.report import report

ROOT = Path(__file__).resolve().parent.parent
MARKUP = re.compile(r"(?:\{[\w:]+\})?`[^`]*`|\$[^$]*\$|\]\([^)]*\)|\{[^{}]*\}")
WORDS_FOR = {"两": "two", "三": "three", "四": "four", "五": "five", "六": "six", "七": "seven"}
WORDS_FOR |= {"八": "eight"}


class Planter:
    """Each method gives a faulty translation, or None where the entry offers no place for one."""

    def __init__(self, seed: int, pairs: list[tuple[Message, Entry]]) -> None:
        self.random = random.Random(seed)
        self.headings = Counter(m.text for m, _ in pairs if m.is_heading)
        self.headwords = [e.msgstr for m, e in pairs if m.comment == GLOSSARY_TERM]

    def _edit(self, text: str, pattern: str, change: Callable[[str], str]) -> str | None:
        bare = MARKUP.sub(lambda piece: "\0" * len(piece[0]), text)
        if not (places := list(re.finditer(pattern, bare))):
            return None
        start, end = self.random.choice(places).span()
        return text[:start] + change(text[start:end]) + text[end:]

    def _counted(self, message: Message) -> str:
        known = (c for c, word in WORDS_FOR.items() if re.search(rf"(?i)\b{word}\b", message.text))
        return f"[{''.join(known)}\uffff]"

    def digits_changed(self, message: Message, text: str) -> str | None:
        return self._edit(text, r"\d+", lambda n: str(int(n) + self.random.randint(1, 3)))

    def digits_lost(self, message: Message, text: str) -> str | None:
        return self._edit(text, r" ?(?<![A-Za-z\d])\d+(?:[.,]\d+)* ?", lambda _: "某")

    def number_word_changed(self, message: Message, text: str) -> str | None:
        def other(word: str) -> str:
            return self.random.choice([each for each in WORDS_FOR if each != word])

        return self._edit(text, self._counted(message), other)

    def number_word_lost(self, message: Message, text: str) -> str | None:
        return self._edit(text, self._counted(message), lambda _: "几")

    def most_dropped(self, message: Message, text: str) -> str | None:
        sentences = re.findall(r"[^。]+。", text)
        kept = "".join(sentences[: max(len(sentences) // 3, 1)])
        is_plain = not MARKUP.search(text[len(kept) :])  # or the loss is an error already
        return kept if len(sentences) > 1 and len(kept) < len(text) / 2 and is_plain else None

    def entry_left(self, message: Message, text: str) -> str | None:
        return message.text if re.search("[一-鿿]", text) else None

    def sentence_left(self, message: Message, text: str) -> str | None:
        ours, theirs = re.split(r"(?<=\.) (?=[A-Z])", message.text), re.findall(r"[^。]+。", text)
        plain = [n for n, each in enumerate(ours) if not re.search(r"[`*\[\]$]", each)]
        if not (plain and 1 < len(ours) == len(theirs) and "".join(theirs) == text):
            return None
        at = self.random.choice(plain)
        return None if MARKUP.search(theirs[at]) else text.replace(theirs[at], f"{ours[at]} ")

    def heading_two_ways(self, message: Message, text: str) -> str | None:
        is_repeated = message.is_heading and self.headings[message.text] > 1
        return self.random.choice(["本章", "关于", "一些"]) + text if is_repeated else None

    def error_altered(self, message: Message, text: str) -> str | None:
        def altered(quote: str) -> str:
            words = quote[1:-1].split()
            at = self.random.randrange(len(words))
            changed = [*words[:at], self.random.choice(["", "never", "input"]), *words[at + 1 :]]
            return f"“{self.random.choice([' '.join(filter(None, changed)), '无法完成这个运算'])}”"

        return self._edit(text, r"“(?:[a-z]|Could)[!-~]*(?: [!-~]+){2,}”", altered)

    def mark_unpaired(self, message: Message, text: str) -> str | None:
        return self._edit(text, "[（）“”《》]", lambda _: "")

    def one_word_for_two(self, message: Message, text: str) -> str | None:
        if message.comment != GLOSSARY_TERM or text not in self.headwords:
            return None
        self.headwords.remove(text)  # and the other must keep its word
        return self.headwords.pop(self.random.randrange(len(self.headwords)))


#: Each fault, and the kind of warning that must find it.
FAULTS = {
    "heading_two_ways": "heading",
    "error_altered": "quotation",
    "one_word_for_two": "same-word",
    "digits_changed": "numeral",
    "digits_lost": "numeral",
    "number_word_changed": "numeral",
    "number_word_lost": "numeral",
    "most_dropped": "omission",
    "entry_left": "untranslated",
    "sentence_left": "untranslated",
    "mark_unpaired": "brackets",
}


def plant(folder: Path, extraction: Extraction, seed: int, each: int) -> list[tuple[str, str, str]]:
    """Gives each fault with its catalog and its message."""
    names = [name for name in extraction.catalogs if name != WORDS]
    catalogs = {name: read_catalog(folder / f"{name}.po") for name in names}
    rows = [
        (name, message, entry)
        for name in names
        for message in {m.key: m for m in extraction.catalogs[name]}.values()
        if (entry := catalogs[name].get(message.text, message.context)) and not entry.deliberate
    ]
    planter, planted, used = Planter(seed, [row[1:] for row in rows]), [], set()
    for fault in FAULTS:
        left = each
        for name, message, entry in planter.random.sample(rows, len(rows)):
            is_free = left and message.key not in used and entry.translated
            if is_free and (text := getattr(planter, fault)(message, entry.msgstr)):
                entry.msgstr, entry.source, left = text, "", left - 1
                used.add(message.key)
                planted.append((fault, name, message.text))
    for catalog in catalogs.values():
        catalog.path.write_bytes(catalog_bytes(catalog))
    return planted


def is_found(fault: str, path: Path, entry: Entry, faults: list[Fault]) -> bool:
    """A warning about two entries may stand at either, and names the other."""
    return any(
        (each.path, each.line) == (path, entry.line) or f"{path.name}:{entry.line}" in each.message
        for each in faults
        if each.kind == f"proofbook.{FAULTS[fault]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=20, help="faults of each sort, at most")
    parser.add_argument("--missed", action="store_true", help="print those that were not found")
    options = parser.parse_args()
    book = Book.open(ROOT)
    extraction, chinese = extract(book), book.language("zh_CN")
    assert chinese
    for language in book.languages[1:]:
        progress = report(Translations(book, language, book.cache), extraction)
        counts = f"{len(progress.faults)} alarms in {progress.messages['translated']} messages"
        print(*progress.faults, f"{language.folder}: {counts}", sep="\n")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "zh_CN", "LC_MESSAGES")
        shutil.copytree(book.locale_dirs[0] / "zh_CN", folder.parent)
        planted = plant(folder, extraction, options.seed, options.each)
        copy = replace(book, locale_dirs=(Path(temporary),))
        translations = Translations(copy, chinese, Cache(Path(temporary, "cache")))
        faults, found = report(translations, extraction).faults, Counter[str]()
        for fault, name, text in planted:
            catalog = translations.catalogs(name)[0]
            entry = catalog.get(text)
            assert entry
            found[fault] += (is_seen := is_found(fault, catalog.path, entry, faults))
            if options.missed and not is_seen:
                print(f"missed, {fault}:\n  {text}\n  {entry.msgstr}")
    for fault, count in Counter(fault for fault, _, _ in planted).items():
        print(f"{fault.replace('_', ' '):20} {found[fault]:3} of {count}")
    print(f"{'all':20} {found.total():3} of {len(planted)}")


if __name__ == "__main__":
    main()
