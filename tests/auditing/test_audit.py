"""Finished editions are tampered with, each in its own format, and the audit must notice."""

import re
import shutil

import pytest
from pypdf.generic import NameObject, TextStringObject
from tampering import edit_page, edit_pdf, edit_stream, mark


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
    values = {"html": 19, "pdf": 14, "epub": 18}[format]
    assert cells.pop(("en", format)).startswith(f"ok ({values}, 2, ")
    assert cells.pop(("zh_CN", format)).startswith(f"ok ({values}, 2, ")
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
    edit_page(book, format, "长 4,321", "长 4,322")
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
