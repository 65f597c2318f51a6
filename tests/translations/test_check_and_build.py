"""`check` passes exactly when `build` does. Each language of one book is a random trial."""

import random
import re

import pytest
from books import TestBook, catalog

LANGUAGES = ["zh_CN", "zh_TW", "ja", "ko", "de", "es", "fr", "it", "nl", "pl", "pt_BR", "ru"]
PROOF = "# /// script\n# [tool.proofbook]\n# timed = false\n# ///\nmeasured = {'n': 7}\n"
PAGES = {
    "source/index.md": """---
myst:
  enable_extensions: [dollarmath, substitution]
  substitutions: {place: the `bay`}
---
# Front

It is $a+b$ in {{ place }}.

A {term}`stride` and a {term}`view`.

See ![the {measured}`p.n` dots](https://e.org/a.png) {cite}`k`.

Before [late].

```{note}
[late]: https://e.org/late
```

```{reference} k
K
```

```{proof} p
```

```{toctree}
plain
words
```
""",
    "source/plain.md": "---\nmyst: {disable_syntax: [backticks]}\n---\n# `Plain`\n\n$5 or $6.\n",
    "source/words.rst": "Word\n====\n\n.. glossary::\n\n   stride\n      `p.n`:measured: steps\n\n"
    "   view\n      A __slots__ window\n",
    "proofs/p.py": PROOF,
}
IMAGE = "See ![the {measured}`p.n` dots](https://e.org/a.png) {cite}`k`."
#: By catalog and msgid: a sound translation, then others, of which some are faulty.
CHOICES = {
    "index": {
        "It is $a+b$ in {{ place }}.": [
            "{{ place }} $a+b$",
            "$a-b$ {{ place }}",
            "$a+b$ {{ ort }}",
        ],
        "the `bay`": ["die `bay`", "die `Bucht`"],
        "A {term}`stride` and a {term}`view`.": [
            "{term}`Sicht` {term}`Schritt`",
            "{term}`x` {term}`y`",
            "{term}`Sicht <view>` {term}`S <stride>`",
        ],
        IMAGE: [IMAGE.replace("the", "die"), IMAGE.replace("`k`.", "`z`. #noqa"), "nichts", ""],
        "the {measured}`p.n` dots": ["{measured}`p.n` Punkte", "7 Punkte"],
        "Before [late].": ["Vor [spät].", "Vor [late]."],
        "Gone `x`": ["Weg `x`", "Weg"],
    },
    "plain": {"`Plain`": ["`Schlicht`"], "$5 or $6.": ["$6 oder $5.", "`5"]},
    "words": {
        "stride": ["Schritt", "Weite"],
        "view": ["Sicht", "", "`Sicht"],
        "`p.n`:measured: steps": [":measured:`p.n` Schritte", "7 Schritte"],
        "A __slots__ window": ["Ein __slots__-Fenster", "Ein slots_ Fenster"],
    },
    "proofbook": {
        "The script: {file}": ["Skript {file}", "{file} {点击 展开}", "{file"],
        "Unused {n}": ["{n} frei", "frei"],
    },
    "sphinx": {"Search": ["Suche"], "Index – %(key)s": ["%(key)s", "%(k)s 5%"]},
    "unused": {"Old `x`": ["Alt `x`", "Alt"]},
}
DAMAGE = ['\nmsgid "Open\n', '\nmsgid "Two"\nmsgstr "a"\n\nmsgid "Two"\nmsgstr "b"\n']


def trial(chance, language):
    def rare(others, usual):
        return chance.choice(others) if chance.random() < 0.1 else usual

    files = {f"locale/{language}/terms.toml": rare(["a = {"], "")}
    for name, entries in CHOICES.items():
        chosen = {msgid: rare(each[1:] or each, each[0]) for msgid, each in entries.items()}
        damage = rare([*DAMAGE, "", "", ""], "")
        files[f"locale/{language}/LC_MESSAGES/{name}.po"] = catalog(chosen) + damage
    return files


def errors_in(said):
    return set(re.findall(r"^.*: error: .*", said, re.MULTILINE))


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_check_passes_exactly_when_the_build_does(tmp_path, seed):
    book, chance = TestBook(tmp_path, PAGES, ""), random.Random(seed)
    for _round in ("from nothing", "after edits"):
        for language in LANGUAGES:
            book.write(trial(chance, language))
        # Neither may lean on what the other has left in the cache.
        checker = TestBook(tmp_path / ".other", PAGES, "")
        checker.write(
            {str(p.relative_to(tmp_path)): p.read_bytes() for p in tmp_path.glob("locale/**/*.*")}
        )
        checked, built = checker.run("check", ok=False), book.html(ok=False)
        assert errors_in(checked) == errors_in(built)
        failed = set(re.findall(r"^(\S+) html +FAILED", built, re.MULTILINE))
        assert failed == set(re.findall(r"^locale/(\w+)/.*: error", checked, re.MULTILINE))
        assert 0 < len(failed) < len(LANGUAGES)
