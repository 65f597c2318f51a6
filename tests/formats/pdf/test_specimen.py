"""One book with every element and every awkward character, printed in English and Chinese."""

import re
import subprocess

import pytest
from books import MYST, TestBook, text_of
from pypdf import PdfReader

pytestmark = pytest.mark.tools("xelatex", "pdftotext", "cjk-fonts", "rsvg-convert")

AWKWARD = [
    'it\'s "so"',
    "a--b---c",
    "`tick` ``q''",
    "<script>&amp;",
    "{{ x }} #1 ~_",
    r"\input{/x}",
    "5% $9 ^^41",
    "3 µs μ → × …",
    r"\end{sphinxVerbatim}",
    "office 喆堃镕 “一”",
    "?` !` ,, <<>> |",
    "é ñ ő Ж € ─┼─",
]
CLAIM = r"Holds 100% & $5 of {{ x }} \input{/x} ^^41 <b>."
CHINESE_CLAIM = r"成立 100% & $5 {{ x }} \input{/x} ^^41 <b>。"
LONG = "0123456789abcdef" * 12
SCRIPT = f"""\
# \\end{{sphinxVerbatim}} 喆 ├─ ^^41
from _helper import AWKWARD

print("\\n".join(AWKWARD))
print("{LONG}")
print("名称\\t|", *range(70), sep="\\n")
measured = {{"text": AWKWARD, "long": "{LONG}", "n": 1234.5}}
assert AWKWARD, {CLAIM!r}
"""
DRAWING = """\
from matplotlib.figure import Figure

def bars(records, _):
    figure = Figure(figsize=(5.4, 1))
    figure.text(0.5, 0.5, _("Speed"))
    return figure
"""
FIGURE = "```{drawing} bars\n:alt: Bars.\n:name: %s\n\n%s\n```\n"
QUOTES = [f"{{measured}}`odd.text.{index}`" for index in range(len(AWKWARD))]
PAGES = {
    "source/index.md": "# Test Book\n\nFront words.\n\n"
    "```{toctree}\n:numbered:\n\none\ntwo\n```\n\n```{toctree}\nterms\n```\n",
    "source/one.md": f"""\
# First

A *tensor* is fast.

It’s “left” in English, with a {{term}}`tensor`.

{"".join(f"- Prose {quote} end{chr(10)}" for quote in QUOTES)}
## Heading {QUOTES[0]} {QUOTES[5]} `a_b`

[Link {QUOTES[6]}](https://example.org/a%20b?c=1&d=~_#e) and a note.[^n] See {{numref}}`early`.

[^n]: Note {QUOTES[4]} end

{FIGURE % ("early", f"Caption {QUOTES[7]} {QUOTES[9]} end")}
```{{proof}} odd
What it prints.[^m]
```

[^m]: A note in a proof.

Long {{measured}}`odd.long`, `{LONG}`, {LONG} and <https://example.org/{LONG}>.

|{"".join(f" Heading{n} |" for n in range(12))}
|{"---|" * 12}
|{" {measured}`odd.n:,.3f` |" * 12}

| Cell | Words |
|---|---|
| Cell {QUOTES[8]} | `{LONG}` {"many words " * 30} |

````{{answer}}
Because:

```python
print("喆 ─┼─ → µ")  # {LONG}
```

| a | b |
|---|---|
| 1 | 2 |
````

1. In a list:

   ```{{proof}} odd
   ```
""",
    "source/two.md": f"""\
# Second

## Inner

### Deeper

{FIGURE % ("late", "Late caption.")}
See {{numref}}`late` and {{eq}}`sum`.

```{{math}}
:label: sum
a^2 + b^2
```

```{{table}} Table caption.
| a | b |
|---|---|
| 1 | 2 |
```

```{{code-block}} python
:caption: Code caption.
:linenos:
:emphasize-lines: 1
x = "喆 ─┼─ → µ {LONG}"
```

```{{note}}
A note with **strong** words.
```

---

```{{index}} pair: loop; inner
```

![A dot.](dot.svg)

```{{py:function}} fall(floors: int = 8) -> None
Goes down.

:param floors: How many.
```

One term
: Its meaning, with {{kbd}}`Ctrl-C`.

```{{eval-rst}}
+---------+---------------+
| Spanning head           |
+=========+===============+
| ::      | - a list      |
|         | - in a cell   |
|    code |               |
+---------+---------------+
```

The end.
""",
    "source/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="40">'
    '<text y="20">Vector words</text></svg>',
    "source/terms.md": "# Glossary\n\n```{glossary}\ntensor\n  An array.\n\nkernel\n  A loop.\n\n"
    "gradient\n  A slope.\n\nautograd\n  A recorder.\n```\n",
}
CONF = """
author = "A. & B."
proofbook_first_chapter = 0
proofbook_chapter_label = "Part {number}"
proofbook_subtitle = "100% true"
proofbook_cover = "bars"
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {"proofs/odd.py": SCRIPT, "proofs/_helper.py": f"AWKWARD = {AWKWARD!r}\n"}
    files["source/drawings/art.py"] = DRAWING
    book = TestBook(tmp_path_factory.mktemp("书 book"), PAGES | files, MYST + CONF)
    book.translate("proofbook", {"Test Book": "测试之书", "Part {number}": "第 {number} 部分"})
    book.translate("index", {"Test Book": "测试之书"})
    chinese = {"First": "起点", "A *tensor* is fast.": "*张量*“很快”，喆堃镕 µ → ×。"}
    book.translate("one", chinese | {CLAIM: CHINESE_CLAIM, "Speed": "速度"})
    book.translate("terms", {"tensor": "张量", "kernel": "内核", "gradient": "梯度"})
    book.said = book.run("build", "-f", "pdf", env={"SOURCE_DATE_EPOCH": "1700000000"})
    return book


def pdf_of(book, language):
    return book.root / "build" / "pdf" / f"test-book-{language}.pdf"


def printed(book, language, mode="-raw"):
    command = ["pdftotext", mode, pdf_of(book, language), "-"]
    return subprocess.check_output(command, encoding="utf-8")


def squeezed(text):
    return "".join(text.split())


def titles(outline):
    return [titles(each) if isinstance(each, list) else each.title for each in outline]


both = pytest.mark.parametrize("language", ["en", "zh_CN"])


@both
def test_values_come_out_as_recorded(book, language):
    text = " ".join(printed(book, language, "-layout").split())
    for value in AWKWARD:
        assert f"Prose {value} end" in text
    assert f"Heading {AWKWARD[0]} {AWKWARD[5]} a_b" in text
    assert f"Link {AWKWARD[6]} and" in text
    assert f"Note {AWKWARD[4]} end" in text
    assert f"Caption {AWKWARD[7]} {AWKWARD[9]} end" in text
    assert f"Cell {AWKWARD[8]}" in text
    assert f"Long{LONG},{LONG},{LONG}and" in squeezed(text)


@both
def test_output_claims_and_script_stay_text(book, language):
    lines = [line.strip() for line in printed(book, language, "-layout").splitlines()]
    for value in [*AWKWARD, *map(str, range(70)), SCRIPT.splitlines()[0]]:
        assert value in lines
    assert squeezed(CLAIM if language == "en" else CHINESE_CLAIM) in squeezed("".join(lines))


@both
def test_nothing_runs_into_the_margin(book, language):
    assert "too wide" not in book.said
    edges = re.findall(r'<word xMin="(\S+)" \S+ xMax="(\S+)"', printed(book, language, "-bbox"))
    assert min(float(left) for left, _right in edges) > 0.7 * 72 - 3
    assert max(float(right) for _left, right in edges) < 6.3 * 72 + 8  # CJK punctuation hangs


def test_numbers_equal_the_webs(book):
    book.html("-l", "en")
    text = " ".join(printed(book, "en").split())
    shown = [each for page in ("one", "two") for each in book.page(page).select(".caption-number")]
    assert [text_of(each) for each in shown] == ["Fig. 0.1", "Fig. 1.1", "Table 1.1", "Listing 1.1"]
    for caption in ("Fig. 0.1 Caption", "Fig. 1.1 Late", "Table 1.1 Table", "Listing 1.1 Code"):
        assert caption in text
    assert "See Fig. 1.1 and (1.1)." in text
    assert "Part 0 First" in text


def test_an_svg_image_stays_vector(book):
    assert "Vector words" in printed(book, "en")


@both
def test_no_setting_leaks_into_the_text(book, language):
    assert not re.search(r"\dpt|proofbook[a-z]|sphinx[a-z]|\?\?", printed(book, language))


def test_bookmarks(book):
    assert titles(PdfReader(pdf_of(book, "en")).outline) == [
        "Contents",
        "Preface",
        "0 First",
        [f"0.1 Heading {AWKWARD[0]} {AWKWARD[5]} a_b"],
        "1 Second",
        ["1.1 Inner", ["1.1.1 Deeper"]],
        "The Scripts",
        ["Part 0 First", ["odd.py"]],
        "Glossary",
        "Index",
    ]


@both
def test_scripts_are_attached_and_linked_both_ways(book, language):
    reader = PdfReader(pdf_of(book, language))
    assert sorted(reader.attachments) == ["odd.py", "odd.zip"]
    assert reader.attachments["odd.py"] == [SCRIPT.encode()]
    pages = dict(zip(reader.page_labels, printed(book, language).split("\f"), strict=False))
    text = "".join(pages.values())
    script = re.search(r"(?:script on page|脚本见第) ?(\d+)", text)[1]
    result = re.search(r"(?:result is on page|结果见第) ?(\d+)", text)[1]
    assert "from _helper import" in pages[script]
    assert "What it prints." in pages[result]


@both
def test_links_lead_somewhere(book, language):
    reader = PdfReader(pdf_of(book, language))
    actions = [note.get_object()["/A"] for page in reader.pages for note in page.annotations or ()]
    inner = {action["/D"] for action in actions if "/D" in action}
    assert inner and inner <= set(reader.named_destinations)
    assert "https://example.org/a%20b?c=1&d=~_#e" in {action.get("/URI") for action in actions}
    (log,) = (book.root / "build" / "cache" / language / "typeset").glob("*.log")
    assert not re.search("undefined|multiply defined|Token not allowed", log.read_text("utf-8"))


def test_chinese_has_its_own_words_and_metadata(book):
    reader, text = PdfReader(pdf_of(book, "zh_CN")), squeezed(printed(book, "zh_CN"))
    assert (reader.metadata.title, reader.metadata.author) == ("测试之书", "A. & B.")
    assert reader.root_object["/Lang"] == "zh-CN"
    for words in (
        "目录",
        "前言",
        "第0部分起点",
        "2023年11月14日",
        "速度",
        "张量“很快”，喆堃镕µ→×。",
    ):
        assert words in text
    assert not re.search("Contents|Chapter|Preface|Index|Fig\\.|Proof", text)


def test_the_chinese_index_is_in_pinyin_order(book):
    index = printed(book, "zh_CN").rpartition("索引")[2]
    assert re.findall("autograd|内核|梯度|张量", index) == ["autograd", "内核", "梯度", "张量"]
    assert re.search(r"Z\s+张量", index)


def test_english_in_a_chinese_page_keeps_its_narrow_quotes(book):
    words = re.findall(r'xMin="(\S+)" \S+ xMax="(\S+)" \S+>(.*?)<', printed(book, "zh_CN", "-bbox"))
    widths = {word: float(right) - float(left) for left, right, word in words}
    assert widths["It’s"] < 18 and widths["“left”"] < 28


@both
def test_every_font_is_embedded(book, language):
    fonts = subprocess.check_output(["pdffonts", pdf_of(book, language)], encoding="utf-8")
    assert {line.split()[-5] for line in fonts.splitlines()[2:]} == {"yes"}
