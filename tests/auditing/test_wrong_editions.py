"""Each kind of wrong edition, in each format where it can occur."""

import re
import shutil

import pytest
from books import TestBook
from pypdf import PdfReader
from tampering import edit_page, edit_pdf, edit_stream, edition, mark

from proofbook.formats.pdf.content import Font, runs

TEX = pytest.mark.tools("xelatex", "cjk-fonts")
OPEN = r'<span class="measured" data-measured="weigh\.{}">'
LARGE, SMALL, LEFT, RIGHT = (
    rf"{OPEN.format(key)}\d</span>" for key in ("large", "small", "left", "right")
)
CELL = f"(<a [^>]*>{LEFT}</a>)"
CHANGED, CLAIMS = "missing(,| or) changed", "the claims of weigh are"
LOST = r"weigh\.left is missing"
#: What to find in the page, what to put there, and what the audit must say.
IN_A_PAGE = {
    "values swapped": (f"({LARGE})(.*?)({SMALL})", r"\3\2\1", CHANGED),
    "cells swapped": (f"({LEFT})(.*?)({RIGHT})", r"\3\2\1", CHANGED),
    "digits swapped": ('(left">)4(.*?right">)6', r"\g<1>6\g<2>4", "reads '6'"),
    "hidden": ('(data-measured="weigh.left")', r'hidden="" \1', LOST),
    "hidden by a style": ('(data-measured="weigh.left")', r'style="DISPLAY: none" \1', LOST),
    "hidden from above": ("<table ", '<table style="color: red; opacity: 0.0" ', LOST),
    "hidden from within": ('(left">)4', r'\1<b hidden="">4</b>', "reads ''"),
    "in a comment": (CELL, r"<!-- \1 -->9", LOST),
    "in a template": (CELL, r"<template>\1</template>9", LOST),
    "digit after": (CELL, r"\1&#8288;0", "reads as '40'"),
    "digit before": (CELL, r"<b>1</b>\1", "reads as '14'"),
    "sign before": (CELL, r"&#8722;\1", "reads as '−4'"),
    "decimals after": (CELL, r"\1.5", r"reads as '4\.5'"),
    "digit in a sentence": (f"({LARGE})", r"\g<1>0", CHANGED),
    "claim changed": ("不足两千克", "超过两千克", CLAIMS),
    "claim added to": ("两千克。", "两千克。才怪", CLAIMS),
    "claim dropped": ("Nothing spills.", "", CLAIMS),
    "passage dropped": (
        "<p[^>]*>把碗洗净。</p>",
        "",
        r"scale\.md:\d+ is missing or changed: '把碗",
    ),
    "passage in English": ("把碗洗净。", "Rinse the bowl.", CHANGED),
    "passage hidden": ("<p[^>]*>把碗", '<p hidden="">把碗', CHANGED),
    "note dropped": ("A note at the foot.", "", CHANGED),
    "code changed": (">tare<", ">tear<", CHANGED),
    "alt text changed": ("A black dot", "A white dot", "the alt text of"),
    "page empty": (r"\A.*\Z", "", "this page is empty"),
    "page cut": (r"</section>(?!.*</section>).*\Z", "", "this page is cut short"),
}
# The two formats share a reader, so the quick tests take the site's word for it.
PAGED = ["html", pytest.param("epub", marks=pytest.mark.slow)]


def refused(book, format, saying):
    said = book.run("audit", "-l", "zh_CN", "-f", format, ok=False)
    assert re.search(saying, said), said


@pytest.mark.parametrize("format", PAGED)
@pytest.mark.parametrize("wrong", IN_A_PAGE)
def test_a_wrong_page(book, format, wrong):
    pattern, new, saying = IN_A_PAGE[wrong]
    edit_page(book, format, pattern, new, "scale")
    refused(book, format, saying)


@pytest.mark.parametrize(
    ("format", "page", "pattern", "new", "saying"),
    [
        ("html", "scale", ">2000<", ">3000<", "the script of weigh reads"),
        ("html", "scale", "proof-source", "other", "the script of weigh is missing"),
        ("html", "scale", r'weigh\.py" download', 'count.py" download', "the download of weigh"),
        ("epub", "_scripts/weigh", ">2000<", ">3000<", "the script of weigh reads"),
        ("epub", "_scripts/weigh", ">1000<", ">1001<", "the file _units.py of weigh reads"),
        ("epub", "_scripts/weigh", "<h3>.*(?=</section>)", "", "_units.py of weigh is missing"),
    ],
)
def test_a_wrong_script(book, format, page, pattern, new, saying):
    edit_page(book, format, pattern, new, page)
    refused(book, format, saying)


@pytest.mark.parametrize("format", ["html"])
@pytest.mark.parametrize("file", ["_proofs/weigh.py", "_proofs/weigh.zip", "_downloads/*/list.txt"])
def test_a_changed_download(book, format, file):
    [path] = edition(book, format).glob(file)
    path.write_bytes(b"junk\n")
    refused(book, format, f"{path.name}: error: this differs from")


def test_another_language_under_this_name(book, format):
    ours, theirs = edition(book, format), edition(book, format, "en")
    if format == "html":
        shutil.copytree(theirs, ours, dirs_exist_ok=True)
    else:
        shutil.copy(theirs, ours)
    refused(book, format, "this is in English, not Chinese")


@pytest.mark.parametrize("file", ["source/scale.md", "locale/zh_CN/LC_MESSAGES/scale.po"])
@pytest.mark.parametrize("format", [*PAGED, pytest.param("pdf", marks=TEX)])
def test_a_passage_that_came_after_the_build(book, format, file):
    book.run("audit", "-l", "zh_CN", "-f", format)  # which is remembered
    new = ("```python", "Dry it.\n\n```python") if file.endswith("md") else ("洗净", "擦干")
    book.edit(file, *new)
    refused(book, format, "missing or changed: '(Dry it|把碗擦干)")


@pytest.fixture
def site(editions):
    book = editions("html", "epub")
    book.run("site")
    return book


@pytest.mark.parametrize(
    ("wrong", "saying"),
    [
        ("junk", "this differs from build/epub"),
        ("stale", "this differs from build/epub"),
        ("missing", "this file is missing"),
        ("missing with its edition", "this file is missing"),
        ("junk with no edition", "downloads/test-book-zh_CN.epub: error: this file is damaged"),
        ("stray", "this is no edition of the book"),
    ],
)
def test_a_wrong_file_in_downloads(site, wrong, saying):
    copy = site.root / "build/html/downloads/test-book-zh_CN.epub"
    if "junk" in wrong:
        copy.write_bytes(b"junk")
    if "missing" in wrong:
        copy.unlink()
    if "edition" in wrong:
        edition(site, "epub").unlink()
    if wrong == "stale":
        edit_page(site, "epub", "</body>", "\n</body>")
    if wrong == "stray":
        shutil.copy(copy, copy.with_name("old-title-en.epub"))
    assert saying in site.run("audit", ok=False)


@pytest.mark.slow
def test_a_site_that_was_built_elsewhere_passes_with_no_cache(site, tmp_path):
    shutil.copytree(site.root, tmp_path / "book", ignore=shutil.ignore_patterns("cache", "epub"))
    elsewhere = TestBook(tmp_path / "book", {"conf.py": site.read("conf.py")})
    assert elsewhere.run("audit").count("ok (") == 4


@pytest.mark.parametrize("format", ["html"])
def test_the_source_stands_in_for_a_faulty_translation(book, format):
    book.edit("locale/zh_CN/LC_MESSAGES/scale.po", "{measured}`weigh.large` 格", "五格")
    book.html("-l", "zh_CN", "--keep-going")
    book.run("audit")


def value(key):
    """Its mark, how it is placed, and its glyph."""
    return rf"({mark(f'weigh.{key}')})( BT \S+ \S+ Tf \S+ \S+ Td)(\[<\w+>\]TJ ET)"


def glue(shift):
    def doubled(found):
        *start, size, _, x, y, _ = found[2].split()
        place = b"%s Tf %f %s Td" % (size, float(x) + shift * float(size), y)
        other = b" ".join([*start, place, found[3]])
        ours = b"/Measured <<" + b"".join(found.groups()) + b" EMC"
        return b" ".join([ours, other] if shift > 0 else [other, ours])

    return f"/Measured <<{value('left')} EMC", doubled


IN_A_STREAM = {
    "values swapped": (f"{value('large')}(.*?){value('small')}", r"\5\2\7\4\1\6\3", CHANGED),
    "cells swapped": (f"{value('left')}(.*?){value('right')}", r"\5\2\7\4\1\6\3", CHANGED),
    "hidden": (value("left"), r"\1 3 Tr\2\3 0 Tr", "reads ''"),
    "digit after": (*glue(0.56), "reads as '44'"),
    "digit before": (*glue(-0.56), "reads as '44'"),
    "script changed": (rf"(/Script <<{mark('weigh', 4)}.*?\[<)\w{{4}}", r"\1", "script of weigh"),
    "page empty": (rf"\A.*{mark('weigh.left')}.*\Z", "", CHANGED),
}


@TEX
@pytest.mark.parametrize("format", ["pdf"])
@pytest.mark.parametrize("wrong", IN_A_STREAM)
def test_a_wrong_printed_page(book, format, wrong):
    pattern, new, saying = IN_A_STREAM[wrong]
    edit_stream(book, pattern, new)
    refused(book, format, saying)


@TEX
@pytest.mark.parametrize("format", ["pdf"])
@pytest.mark.parametrize(
    ("words", "saying"), [("不足两", CLAIMS), ("把碗", CHANGED), ("Sentence70", CHANGED)]
)
def test_words_lost_from_print(book, format, words, saying):
    def drawn(page):
        fonts = page["/Resources"]["/Font"]
        return runs(page.get_contents().get_data(), lambda name: Font(fonts[name]))

    pages = (page for page in PdfReader(edition(book, format)).pages if page.extract_text())
    shown = next(run.shown for page in pages for run in drawn(page) if words in run.text)
    edit_stream(book, re.escape(shown.decode()), "[]")
    refused(book, format, saying)


@TEX
@pytest.mark.parametrize("format", ["pdf"])
@pytest.mark.parametrize("wrong", ["differs", "is missing"])
@pytest.mark.parametrize("file", ["weigh.py", "weigh.zip"])
def test_a_wrong_attachment(book, format, file, wrong):
    def edit(writer):
        names = writer.root_object["/Names"]["/EmbeddedFiles"]["/Names"]
        index = names.index(file)
        if wrong == "differs":
            names[index + 1].get_object()["/EF"]["/F"].set_data(b"junk\n")
        else:
            del names[index : index + 2]

    edit_pdf(book, edit)
    refused(book, format, f"attachment {file}: this .*{wrong}")
