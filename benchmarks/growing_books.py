"""Books that grow in one way only. Each function gives the files of its book for a size."""

from __future__ import annotations

import itertools
import random
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from generated_book import PROOFBOOK_CONF, catalog, paragraph, write

Files = dict[str, str]
Shape = Callable[[int], Files]
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
_ROLL = '"""A list is long."""\n\nmeasured = {{"xs": list(range({}))}}\n'


def write_growing(root: Path, shape: Shape, size: int) -> Path:
    shutil.rmtree(root, ignore_errors=True)
    for name, text in {"conf.py": PROOFBOOK_CONF, **shape(size)}.items():
        write(root / name, text)
    return root


def _book(blocks: Iterable[str], messages: dict[str, str]) -> Files:
    return {
        "source/index.md": "\n\n".join(["# Growth", *blocks]) + "\n",
        "locale/zh_CN/LC_MESSAGES/index.po": catalog({"Growth": "增长", **messages}),
    }


def _word(number: int) -> str:
    return "".join(_SYLLABLES[number // 70**place % 70] for place in range(3))


def _han(number: int) -> str:
    return chr(0x4E00 + number * 7 % 500) + chr(0x5E00 + number // 500)


def glossary(size: int) -> Files:
    """Each term is used from the text, and the term list has a rule for it."""
    terms = {_word(n): _han(n) for n in range(size)}
    uses = {f"See {{term}}`{a}` here.": f"见{{term}}`{b}`。" for a, b in terms.items()}
    meanings = {f"What {a} means.": f"{b}的意思。" for a, b in terms.items()}
    entries = [f"{term}\n  {meaning}\n" for term, meaning in zip(terms, meanings, strict=True)]
    block = "\n".join(["```{glossary}", ":sorted:", "", *entries, "```"])
    rules = (f'{a} = {{ write = ["{b}"], never = ["{b}儿"] }}\n' for a, b in terms.items())
    return _book([*uses, block], terms | uses | meanings) | {
        "locale/zh_CN/terms.toml": "".join(rules)
    }


def reworded(size: int) -> Files:
    """Words are as unevenly common as in English, and two of each message have changed."""
    chance, words = random.Random(size), [_word(n) for n in range(8000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    blocks, messages = [], {}
    for number in range(size):
        sentence = chance.choices(words, cum_weights=weights, k=chance.randrange(10, 40))
        messages[" ".join(sentence) + "."] = f"{_han(number)}。"
        for place in chance.sample(range(len(sentence)), 2):
            sentence[place] = chance.choice(words)
        blocks.append(" ".join(sentence) + ".")
    return _book(blocks, messages)


def long_paragraph(size: int) -> Files:
    """Of lines with emphasis, code, links and quotes. The translation breaks its lines too."""
    chance = random.Random(1)
    lines = [paragraph(chance) for _ in range(size)]
    english = [f'{ours} It\'s "{_word(n)}".' for n, (ours, _) in enumerate(lines)]
    chinese = "\n".join(theirs for _, theirs in lines)
    return _book(["\n".join(english)], {" ".join(english): chinese})


def reworded_paragraph(size: int) -> Files:
    files = long_paragraph(size)
    return files | {"source/index.md": files["source/index.md"].replace("slowly", "fast")}


def quotes(size: int) -> Files:
    roles = [f"{{measured}}`roll.xs.{n}`" for n in range(size)]
    messages = {f"It is {role} now.": f"现在是 {role}。" for role in roles}
    blocks = [*messages, "```{proof} roll\n```"]
    return _book(blocks, messages) | {"proofs/roll.py": _ROLL.format(10 * size)}


def spaces(size: int) -> Files:
    """In a page, a msgid and a msgstr; in prose, a role and code."""
    gap = " " * size
    messages = {
        f"One{gap}two.": f"一{gap}二。\n三。",
        f"Some `a{gap}b` code.": f"代码 `a{gap}b`。",
        f"A {{abbr}}`b{gap}c (d)` and more.": f"甲 {{abbr}}`b{gap}c (d)` 乙。 #noqa",
        f"Three{gap}four.": f"noqa{gap}四。",
    }
    return _book([*messages, f"```text\na{gap}b\n```"], messages)


def pages(size: int) -> Files:
    """Short ones, all in the contents that each of them shows."""
    files = _book(["```{toctree}\n:glob:\n\n*\n```"], {})
    return files | {f"source/{_word(n)}.md": f"# On {_word(n)}\n" for n in range(size)}


def footnotes(size: int) -> Files:
    marks = {f"Said {_word(n)}.[^n{n}]": f"{_han(n)}说。[^n{n}]" for n in range(size)}
    notes = {f"Note {_word(n)}.": f"{_han(n)}注。" for n in range(size)}
    return _book([*marks, *(f"[^n{n}]: {note}" for n, note in enumerate(notes))], marks | notes)


def links(size: int) -> Files:
    messages = {f"See [this][l{n}].": f"见[这个][l{n}]。" for n in range(size)}
    return _book([*messages, *(f"[l{n}]: https://example.org/{n}" for n in range(size))], messages)


def headings(size: int) -> Files:
    messages = {f"On {_word(n)}": f"论{_han(n)}" for n in range(size)}
    return _book((f"## {title}" for title in messages), messages)
