"""One book, whose editions are built once and copied for each test."""

import shutil

import pytest
from books import MYST, TestBook
from PIL import Image

PROOF = """\
# /// script
# [tool.proofbook]
# timed = false
# ///
measured = {"seven": 7, "eight": 8, "blank": "", "web": 42, "alt": 4321}
measured["words"] = 'a "long" <b>value</b> & 5 µs --- which office staff wrap, ' * 3
for row in range(150):
    print(f"row {row}\\t7 → 喆 ┌─┐", "wide " * (40 if row % 10 == 0 else 1))
"""
SENTENCE = "It is {measured}`count.seven`, not {measured}`count.eight`, and 7 is prime."
ALT = "A bar of {measured}`count.alt:,` units."
FRONT = """\
# Front

```{toctree}
:numbered:
:hidden:
:caption: All {measured}`count.eight`

Just {measured}`count.seven` <chapter>
scale
```
"""
CHAPTER = f"""\
# Chapter of {{measured}}`count.eight`

{SENTENCE}

Long: {{measured}}`count.words`[^note] Blank: ({{measured}}`count.blank`).

[^note]: Also {{measured}}`count.words`

```{{proof}} count
Many rows.
```

```{{image}} dot.png
:alt: {ALT}
```

```{{only}} html and not epub
On the web alone: {{measured}}`count.web`.
```
"""
WEIGH = """\
# /// script
# [tool.proofbook]
# timed = false
# ///
from _units import GRAMS

measured = {"low": -7, "small": 3, "large": 5, "left": 4, "right": 6, "all": GRAMS}
print("weighed")
assert GRAMS > 0, "The pan holds < 2 kg."
assert GRAMS < 2000, "Nothing spills."
"""
COMPARED = "The pear has {measured}`weigh.small` and the melon {measured}`weigh.large` marks."
#: With all that a right edition may reword, move or leave out.
SCALE = f"""\
# Down to {{measured}}`weigh.low`

{COMPARED}

"Quoted" -- it's (c) office staff... of {{measured}}`weigh.small`-{{measured}}`weigh.large`,
$x^2$, <span hidden>unseen</span>

| Pan | Left | Right |
|---|---|---|
| 1 | {{measured}}`weigh.left` | {{measured}}`weigh.right` |

Rinse the bowl.

{" ".join(f"Sentence {n} is extraordinarily uninteresting." for n in range(90))}[^far]

[^far]: A note at the foot. {{measured}}`weigh.all`

[^idle]: Nothing calls this note.

```python
tare = scale.read()
```

```{{image}} dot.png
:alt: A black dot
```

```{{proof}} weigh
```

Take {{download}}`the list <list.txt>`, and see [](chapter.md)
or [this](https://example.org "of {{measured}}`weigh.all`").

```{{only}} latex
On paper alone.
```

<div hidden>

Not for the screen.

</div>
"""
FORMATS = ["html", pytest.param("pdf", marks=pytest.mark.tools("xelatex", "cjk-fonts")), "epub"]


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    files = {
        "proofs/count.py": PROOF,
        "proofs/weigh.py": WEIGH,
        "proofs/_units.py": "GRAMS = 1000\n",
        "source/scale.md": SCALE,
        "source/list.txt": "pears\n",
        "source/index.md": FRONT,
        "source/chapter.md": CHAPTER,
        "source/loose.md": "---\norphan: true\n---\n# Loose\n\nHere {measured}`count.eight:03`.\n",
    }
    conf = MYST + 'myst_enable_extensions += ["replacements"]\n'
    book = TestBook(tmp_path_factory.mktemp("audited") / "book", files, conf)
    Image.new("RGB", (9, 9)).save(book.root / "source" / "dot.png")
    translations = {
        SENTENCE: "不是 {measured}`count.eight`，而是 {measured}`count.seven`，且 7 是素数。",
        ALT: "长 {measured}`count.alt:,` 个单位。",
    }
    book.translate("chapter", translations)
    translations = {
        COMPARED: "瓜有 {measured}`weigh.large` 格，梨有 {measured}`weigh.small` 格。",
        "Rinse the bowl.": "把碗洗净。",
        "The pan holds < 2 kg.": "盘中不足两千克。",
    }
    book.translate("scale", translations)
    return book


@pytest.fixture(params=FORMATS)
def format(request):
    return request.param


@pytest.fixture
def editions(original):
    """Puts a format's two editions into the book. Each format is built once."""
    build = original.root / "build"

    def place(*formats):
        kept = {format: original.root.with_name(f"kept-{format}") for format in formats}
        for format in (each for each in formats if not kept[each].exists()):
            original.run("build", "-f", format)
            (build / format).rename(kept[format])
        for format in formats:
            shutil.copytree(kept[format], build / format)
        return original

    names = ["proofs/count.py", "proofs/records/count.json", "source/scale.md"]
    names += ["locale/zh_CN/LC_MESSAGES/scale.po"]
    if not (original.root / names[1]).exists():
        original.run("measure")
    sources = {name: original.read(name) for name in names}
    yield place
    for format in ("html", "pdf", "epub"):
        shutil.rmtree(build / format, ignore_errors=True)
    original.write(sources)


@pytest.fixture
def book(editions, format):
    """The book with this format's editions and no others."""
    return editions(format)
