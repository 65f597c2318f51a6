"""Scripts that need shaping, text that runs from the right, and emoji."""

import json
import re
import subprocess
import unicodedata
from pathlib import Path

import pytest
from books import MYST, TestBook
from bs4 import BeautifulSoup
from finished import TEX, pdftotext
from PIL import Image
from pypdf import PdfReader

from proofbook.base.languages import find_language
from proofbook.book import Book
from proofbook.formats.pdf import text, tools

needs_tex = pytest.mark.tools(*TEX, "lualatex", "noto-fonts", "emoji-font")

STYLES = Path(text.__file__).with_name("tex")
EMOJI = ["👩‍💻", "👍🏽", "🇯🇵", "#️⃣", "❤️", "🖥"]
WORDS = ["किसी", "কিছু", "கொடு", "น้ำ", "မြန်မာ"]
TYPED = ["ولاحظ", "نموذجٌ", "می\u200cشود"]
SCRIPTS = "Take C{sub}`6`Z<sup>9</sup>Q."
#: The direction is set up as it would be for XeLaTeX and Sphinx's own design.
PREAMBLE = r"\usepackage{polyglossia}\usepackage{bidi}\setmainlanguage[numerals=maghrib]{arabic}"
CONF = f"""
latex_engine = "xelatex"
pygments_style = None
latex_elements = {{"preamble": r"\\ifdefined\\directlua{PREAMBLE}\\fi"}}
"""
CALL = "Call `mix(a, b)` for {measured}`loaf.change` grams."
PAGE = f"""\
# Bread 🚀

{CALL}

Untranslated words stay, and `-3x` too.

- Flour
- Less

| Flour | Water |
|---|---|
| 1 | 2 |

Emoji {" ".join(EMOJI)} and {" ".join(WORDS)}

Quoted שלום (עולם) טוב here.

## A well-known heading

Typed {" ".join(TYPED)} and **粗体** and *रोटी* end.

{SCRIPTS}

A few words, then a picture:
![](wide.png)

```{{code-block}} python
:linenos:
first = second  # 🍞 पानी אחת שתיים
```

```{{note}}
Flour
```

```{{proof}} loaf
```

```{{raw}} latex
\\newread\\outside \\openin\\outside=OUTSIDE \\ifeof\\outside Refused\\else Opened\\fi
```
"""
PROOF = 'measured = {"change": -325}\nprint("left right ✅ לחם טרי किसी")\n'
ARABIC = {
    "Bread 🚀": "خبز 🚀",
    CALL: "نادِ `mix(a, b)` مع {measured}`loaf.change` غرام.",
    SCRIPTS: "خذ C{sub}`6`Z<sup>9</sup>Q.",
    "Flour": "دقيق",
    "Less": "أقل < أكثر",
    "Water": "ماء",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "secret.tex"
    outside.write_text("secret")
    files = {
        "source/index.md": "# Test Book\n\n```{toctree}\none\n```\n",
        "source/one.md": PAGE.replace("OUTSIDE", str(outside)),
        "proofs/loaf.py": PROOF,
    }
    book = TestBook(tmp_path_factory.mktemp("book"), files, MYST + CONF)
    Image.new("RGB", (900, 30)).save(book.root / "source/wide.png")
    book.translate("one", ARABIC, "ar")
    assert "warning" not in book.run("build", "-f", "pdf")
    return book


def pdf_of(book, language):
    return book.root / f"build/pdf/test-book-{language}.pdf"


def places(book, language):
    """Where each word starts, the last time. pdftotext has a word's letters from the left."""
    boxes = subprocess.check_output(["pdftotext", "-q", "-bbox", pdf_of(book, language), "-"])
    words, end = [], None
    for box in BeautifulSoup(boxes, "html.parser", from_encoding="utf-8").select("word"):
        if not words or abs(float(box["xmin"]) - end) > 1:
            words.append(["", float(box["xmin"])])
        words[-1][0] += unicodedata.normalize("NFKC", box.text)
        end = float(box["xmax"])
    backward = re.compile("[\u0590-\u06ff]")
    return {word[:: -1 if backward.search(word) else 1].strip("()."): x for word, x in words}


@needs_tex
def test_arabic_runs_from_the_right_and_code_from_the_left(book):
    x = places(book, "ar")
    assert x["غرام"] < x["-325"] < x["مع"] < x["mix(a,"] < x["b"]
    assert x["ماء"] < x["دقيق"] and x["•"] > 400
    assert x["first"] < x["second"] < 250
    assert x["Untranslated"] < 70 < x["-3x"]
    assert "غرام" in pdftotext(pdf_of(book, "ar"), "-q")


@needs_tex
@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_quoted_phrase_is_in_order(book, language):
    x = places(book, language)
    assert x["Quoted"] < x["טוב"] < x["עולם"] < x["שלום"] < x["here"]
    assert x["second"] < x["שתיים"] < x["אחת"]


@needs_tex
@pytest.mark.parametrize("language", ["en", "ar"])
def test_emoji_are_pictures_and_all_can_be_copied(book, language):
    copied, reader = pdftotext(pdf_of(book, language), "-q"), PdfReader(pdf_of(book, language))
    assert [each for each in [*EMOJI, *WORDS, "🍞", "पानी"] if each not in copied] == []
    pictures = {image.data for page in reader.pages for image in page.images}
    assert len(pictures) == len([*EMOJI, "🚀", "🍞", "✅", "wide.png"])
    assert {"en": "Bread 🚀", "ar": "خبز 🚀"}[language] in str(reader.outline)
    assert "Refused" in copied


@needs_tex
def test_luatex_gives_what_xetex_does(book):
    arabic, english = (PdfReader(pdf_of(book, each)) for each in ("ar", "en"))
    assert arabic.attachments["loaf.py"] == [PROOF.encode()]
    assert arabic.page_labels[:4] == english.page_labels[:4] != ["1", "2", "3", "4"]
    assert arabic.root_object["/ViewerPreferences"]["/Direction"] == "/R2L"
    said = book.run("audit", "-f", "pdf")
    assert said.count("ok (1, 1, ") == 2 and "Not confirmed" not in said


@needs_tex
def test_words_are_copied_as_they_were_typed(book):
    arabic = pdftotext(pdf_of(book, "ar"), "-q")
    assert [word for word in [*TYPED, "well-known", "C6Z9Q"] if word not in arabic] == []
    assert "A well-known heading" in pdftotext(pdf_of(book, "en"), "-q")


@needs_tex
@pytest.mark.parametrize("language", ["en", "ar"])
def test_bold_and_emphasis_show_in_a_quoted_script(book, language):
    faces = {}

    def note(words, _matrix, _place, font, _size):
        faces.update(dict.fromkeys(words, font and font["/BaseFont"]))

    for page in PdfReader(pdf_of(book, language)).pages:
        page.extract_text(visitor_text=note)
    assert "Bold" in faces["粗"] and "SansDevanagari" in faces["ट"]


@pytest.mark.parametrize(
    ("preamble", "engine"), [(r"\usepackage{xeCJK}", "xelatex"), (r"% \XeTeXglyph", "lualatex")]
)
def test_xelatex_is_given_arabic_only_if_it_must_and_not_in_silence(tmp_path, preamble, engine):
    conf = MYST + f'latex_engine = "xelatex"\nlatex_elements = {{"preamble": r"{preamble}"}}\n'
    book = TestBook(tmp_path, {"source/index.md": "# Flour\n"}, conf)
    book.translate("index", {"Flour": "دقيق"}, "ar")
    said = book.sphinx("latex", "out", "-D", "language=ar")
    assert ("xeCJK needs XeLaTeX" in said) == (engine == "xelatex")
    assert json.loads(book.read("out/proofbook.json"))["engine"] == engine


@needs_tex
@pytest.mark.tools("cjk-fonts")
def test_a_chinese_running_head_is_set_while_a_listing_goes_on(tmp_path):
    page = "# 面包\n\n## 发酵\n\n```python\n" + "rest()\n" * 150 + "```\n"
    files = {"source/index.md": "# 书\n\n```{toctree}\none\n```\n", "source/one.md": page}
    book = TestBook(tmp_path, files, MYST + 'language = "zh_CN"\n')
    assert "no font" not in book.run("build", "-f", "pdf")
    assert pdftotext(pdf_of(book, "zh_CN"), "-q").count("发酵") > 2


def test_the_nesting_style_takes_no_name_of_another():
    """TeX has one namespace, and says nothing when a later file defines a name again."""
    styles = {path.stem: path.read_text("utf-8") for path in STYLES.glob("*.sty")}
    defined = re.compile(
        r"(?:^|(?<=^\\protected))\\(?:def|newbox|newcount)(\\pb@\w+)", re.MULTILINE
    )
    nesting = defined.findall(re.sub(r" (?=\\new)", "\n", styles.pop("proofbooknesting")))
    assert nesting and not set(nesting).intersection(defined.findall("".join(styles.values())))


def test_a_script_without_its_font_names_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(tools.shutil, "which", lambda name: name)
    monkeypatch.setattr(tools, "_said", lambda *command: " ".join(command))
    monkeypatch.setattr(tools, "has_font", lambda family: family in tools._FONTS)
    book = Book.open(TestBook(tmp_path).root)
    said = tools.missing_tools(book, find_language("ta"))
    assert "fonts-noto-core" in said and "`proofbook tools --install`" in said
    assert tools.missing_tools(book, find_language("sr_Latn")) is None


def test_a_row_is_not_cut_inside_an_emoji_or_before_a_mark():
    assert list(text.rows("ab👩‍💻कि", 3)) == ["ab", "👩‍💻", "कि"]


def test_tex_gets_no_command_from_between_two_words():
    latex = text.escape("שלום \\ { % $ # ^^5c עולם")
    assert not re.search(r"\^|(?<!\\)[%$#]|\\ ", latex)
