"""The labels of SVG images. The samples are written by hand, after Inkscape's and draw.io's."""

import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from books import TestBook
from pypdf import PdfReader

from proofbook.base.languages import find_language
from proofbook.translations.svg import svg_labels, translated_svg

SAMPLES = Path(__file__).with_name("svg_text")
PO = "locale/zh_CN/LC_MESSAGES/index.po"
PAGE = "# Bread\n\nAs in ![An oven.](oven.svg)\n\n```{figure} flow.svg\nThe steps.\n```\n"
CHINESE = {
    "As in ![An oven.](oven.svg)": "如 ![烤箱。](oven.svg)",
    "An oven": "烤箱",
    "Upper\nheat": "上火",
    "Air flows": "热风 <&>",
    "Door": "炉门\n玻璃",
    "Mix the flour with water\nand wait": "把面粉和水混合均匀然后揉成光滑的面团\n再等一等",
    "Bake it": "烘烤",
}


def copy_of(name, words, language="zh_CN"):
    path = SAMPLES / name
    return translated_svg(path.read_bytes(), path, words, find_language(language))


def test_labels_are_found_and_replaced():
    oven = ["An oven", "Upper\nheat", "Air flows", "Door", "Left alone", "220"]
    assert svg_labels((SAMPLES / "oven.svg").read_bytes()) == oven
    assert svg_labels(copy_of("oven.svg", CHINESE)) == [CHINESE.get(each, each) for each in oven]
    flow = svg_labels((SAMPLES / "flow.svg").read_bytes())
    assert flow == [*CHINESE][-2:]
    copy = copy_of("flow.svg", CHINESE)
    assert svg_labels(copy) == [CHINESE[each] for each in flow]
    fallbacks = ElementTree.fromstring(copy).iterfind(".//{*}text")
    assert [[*each.itertext()] for each in fallbacks] == [
        ["把面粉和水混合均匀", "然后揉成光滑的面团", "再等一等"],
        ["烘烤"],
    ]
    assert "\u202bباب\u202c" in copy_of("oven.svg", {"Door": "باب"}, "ar").decode()


@pytest.mark.tools("rsvg-convert")
def test_each_edition_gets_its_own_copy(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": PAGE + "\n![Broken.](broken.svg)\n"})
    shutil.copytree(SAMPLES, tmp_path / "source", dirs_exist_ok=True)
    book.write({"source/broken.svg": "<svg><text>Cut"})
    book.run("update", "-l", "zh_CN")
    assert "Door" not in book.read(PO)
    book.write({"conf.py": book.read("conf.py") + "proofbook_translate_svg = True\n"})
    book.run("update")
    assert "oven.svg" in book.read(PO) and "Door" in book.read(PO) and '"220"' not in book.read(PO)
    book.translate("index", CHINESE)
    assert "broken.svg is damaged" in book.run("build", "-f", "html", "-f", "epub")
    book.run("audit", "-f", "html", "-f", "epub")

    def shown(language):
        sources = (each["src"] for each in book.page(language=language).select("img"))
        return "".join(book.read(f"build/html/{language}/{each}") for each in sources)

    assert all(each in shown("zh_CN") for each in ("炉门", "烘烤", "Left alone", "Sans CJK SC"))
    assert shown("en") == book.read("source/oven.svg") + book.read("source/flow.svg")
    assert "Door" not in book.page(language="zh_CN").get_text()
    assert 'src="../pictures/' in book.read("build/html/zh_CN/_review/pages/index.html")
    epub = zipfile.ZipFile(tmp_path / "build/epub/test-book-zh_CN.epub")
    packed = b"".join(epub.read(name) for name in epub.namelist() if name.endswith(".svg"))
    assert "炉门" in packed.decode() and "烘烤" in packed.decode()
    book.sphinx("latex", "tex", "-D", "language=zh_CN")
    printed = [PdfReader(each).pages[0].extract_text() for each in tmp_path.glob("tex/*-*.pdf")]
    assert "炉门" in "".join(printed) and "烘烤" in "".join(printed)

    book.edit(PO, "炉门", "箱门")
    book.html("-l", "zh_CN")
    assert "箱门" in shown("zh_CN") and len([*tmp_path.glob("build/html/zh_CN/_images/*")]) == 2
