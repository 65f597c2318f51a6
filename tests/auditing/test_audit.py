"""Finished editions are tampered with, each in its own format, and the audit must notice."""

import io
import re
import shutil
import zipfile

import pytest
from books import MYST, TestBook
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import NameObject, TextStringObject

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
FORMATS = ["html", pytest.param("pdf", marks=pytest.mark.tools("xelatex", "cjk-fonts")), "epub"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    files = {
        "proofs/count.py": PROOF,
        "source/index.md": FRONT,
        "source/chapter.md": CHAPTER,
        "source/loose.md": "---\norphan: true\n---\n# Loose\n\nHere {measured}`count.eight:03`.\n",
    }
    book = TestBook(tmp_path_factory.mktemp("audited") / "book", files, MYST)
    Image.new("RGB", (9, 9)).save(book.root / "source" / "dot.png")
    translations = {
        SENTENCE: "不是 {measured}`count.eight`，而是 {measured}`count.seven`，且 7 是素数。",
        ALT: "长 {measured}`count.alt:,` 个单位。",
    }
    book.translate("chapter", translations)
    return book


@pytest.fixture(params=FORMATS)
def format(request):
    return request.param


@pytest.fixture
def book(original, format):
    """The book with this format's two editions and no others. Each format is built once."""
    built, kept = original.root / "build" / format, original.root.with_name(f"kept-{format}")
    if not kept.exists():
        original.run("build", "-f", format)
        built.rename(kept)
    shutil.copytree(kept, built)
    proof = {name: original.read(name) for name in ("proofs/count.py", "proofs/records/count.json")}
    yield original
    shutil.rmtree(built, ignore_errors=True)
    original.write(proof)


def replaced(content, pattern, new):
    new = new.encode(errors="surrogateescape")
    changed, count = re.subn(pattern.encode(), new, content, count=1, flags=re.DOTALL)
    assert count
    return changed


def edit_page(book, format, pattern, new):
    if format == "html":
        path = book.root / "build/html/zh_CN/chapter.html"
        return path.write_bytes(replaced(path.read_bytes(), pattern, new))
    path = book.root / "build/epub/test-book-zh_CN.epub"
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as fresh:
        for name in old.namelist():
            content = old.read(name)
            fresh.writestr(
                name, replaced(content, pattern, new) if name == "chapter.xhtml" else content
            )


def edit_pdf(book, edit):
    path = book.root / "build/pdf/test-book-zh_CN.pdf"
    writer = PdfWriter(clone_from=io.BytesIO(path.read_bytes()))
    edit(writer)
    writer.write(path)


def edit_stream(book, pattern, new):
    def edit(writer):
        for page in writer.pages:
            stream = page.get_contents()
            if re.search(pattern.encode(), stream.get_data(), re.DOTALL):
                stream.set_data(replaced(stream.get_data(), pattern, new))
                return page.replace_contents(stream)
        raise AssertionError(f"no page has {pattern}")

    edit_pdf(book, edit)


def mark(target, piece=0):
    return rf"/Target <{target.encode().hex().upper()}> /Piece {piece}>> BDC"


def faults(book):
    said = book.run("audit", ok=False)
    assert re.search(r"^en .*\bok\b", said, re.MULTILINE), said
    return [line.partition("error: ")[2] for line in said.splitlines() if "error: " in line]


def test_sound_editions_pass_and_the_others_are_shown_as_not_built(book, format):
    table = [re.split(r"\s{2,}", line) for line in book.run("audit").splitlines()[:3]]
    cells = {
        (row[0], name): cell
        for row in table[1:]
        for name, cell in zip(table[0], row, strict=True)
        if name
    }
    values = {"html": 11, "pdf": 6, "epub": 10}[format]
    assert cells.pop(("en", format)).startswith(f"ok ({values}, 1, ")
    assert cells.pop(("zh_CN", format)).startswith(f"ok ({values}, 1, ")
    assert list(cells.values()) == ["not built"] * 4


def test_an_altered_number_is_caught_though_it_occurs_elsewhere(book, format):
    if format == "pdf":
        glyphs = r".*?\[)(<\w+>)"  # the glyph of the 8 is drawn in the place of the 7
        both = f"({mark('count.eight')}{glyphs}((?:(?!BDC).)*{mark('count.seven')}{glyphs}"
        edit_stream(book, both.replace(".*?", "(?:(?!BDC).)*?"), r"\1\2\3\2")
    else:
        edit_page(book, format, r'(data-measured="count.seven"[^>]*>)7', r"\g<1>8")
    [fault] = faults(book)
    assert fault.endswith("count.seven reads '8', but the record has '7'")


def test_a_value_that_lost_its_place_is_caught(book, format):
    if format == "pdf":
        edit_stream(book, f"/Measured (<<{mark('count.seven')})", r"/Span \1")
    else:
        edit_page(book, format, 'data-measured="count.seven"', "")
    [fault] = faults(book)
    assert fault.endswith("count.seven is missing")


def test_an_altered_output_is_caught(book, format):
    if format == "pdf":
        edit_stream(book, rf"({mark('count', 100)}.*?\[<)\w{{4}}", r"\1")
    else:
        edit_page(book, format, "row 77", "row 78")
    [fault] = faults(book)
    assert "the output of count reads" in fault


def test_a_broken_link_is_caught(book, format):
    def misdirect(writer):
        links = (each.get_object() for page in writer.pages for each in page.get("/Annots", ()))
        action = next(link["/A"] for link in links if "/D" in link.get("/A", ()))
        action[NameObject("/D")] = TextStringObject("proof-count")

    if format == "pdf":
        edit_pdf(book, misdirect)
    else:
        edit_page(book, format, ' id="proof-count"', "")
    assert any("proof-count is broken" in fault for fault in faults(book))


def test_a_stale_edition_is_caught(book):
    book.edit("proofs/count.py", '"seven": 7', '"seven": 9')
    assert "count has no fresh record" in book.run("audit", ok=False)
    book.run("measure", "count")
    assert book.run("audit", ok=False).count("count.seven reads '7', but the record has '9'") == 2


def test_damage_is_a_fault_and_no_traceback(book, format):
    if format == "html":
        (book.root / "build/html/zh_CN/loose.html").unlink()
    else:
        path = book.root / "build" / format / f"test-book-zh_CN.{format}"
        path.write_bytes(path.read_bytes()[:2000])
    assert re.search("this page is missing|this file is damaged", " ".join(faults(book)))


@pytest.mark.parametrize("format", ["html", "epub"])
def test_a_value_in_alt_text_and_a_lost_image_are_caught(book, format):
    edit_page(book, format, "4,321", "4,322")
    edit_page(book, format, r'src="_images/dot\.png"', 'src="_images/gone.png"')
    link, alt = faults(book)
    assert link.endswith("the link to _images/gone.png is broken: no such file")
    assert alt.endswith("no alt text or title reads '长 4,321 个单位。'")


@pytest.mark.parametrize("format", ["html"])
def test_an_unbuilt_edition_fails_only_when_asked_for_or_alone(book):
    shutil.rmtree(book.root / "build/html/zh_CN")
    book.run("audit")
    book.run("audit", "-l", "en", "-f", "html")
    assert "run `proofbook build -l zh_CN -f html`" in book.run("audit", "-f", "html", ok=False)
    shutil.rmtree(book.root / "build/html")
    assert "not built" in book.run("audit", ok=False)


@pytest.mark.parametrize("format", ["html", "epub"])
def test_a_page_that_is_not_utf_8_is_caught(book, format):
    edit_page(book, format, "素数", "\udcff")
    said = book.run("audit", ok=False)
    assert re.search(r"zh_CN(\.epub)?/chapter\.x?html:\d+: error: this is not UTF-8", said)
