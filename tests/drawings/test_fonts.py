import shutil

from books import TestBook

DRAWINGS = """\
from matplotlib.figure import Figure

def one(records, _):
    figure = Figure(figsize=(2, 1))
    figure.text(0.5, 0.5, "速度", ha="center", bbox={"fill": False})
    return figure

def two(records, _):
    return one(records, _)
"""
PAGE = "# One\n\n```{drawing} one\n:alt: A.\n```\n\n```{drawing} two\n:alt: B.\n```\n"


def test_a_stand_in_font_serves_again_from_the_cache(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": PAGE, "source/drawings/both.py": DRAWINGS})
    assert "warning" not in book.html().lower()
    first = book.read("build/html/en/_drawings/one.svg")
    assert "速度" in first and "Stand-in" not in first
    assert book.read("build/html/en/_drawings/two.svg") == first
    shutil.rmtree(tmp_path / "build/html")
    book.write({"source/drawings/both.py": DRAWINGS + "# changed\n"})
    book.html()
    assert book.read("build/html/en/_drawings/one.svg") == first


def test_a_drawing_that_is_not_utf_8_is_named_with_its_line(tmp_path):
    files = {"source/index.md": PAGE, "source/drawings/both.py": DRAWINGS.encode("gbk")}
    assert "both.py:5: error" in TestBook(tmp_path, files).html(ok=False)


def test_check_fails_on_a_drawing_that_a_build_fails_on(tmp_path):
    broken = DRAWINGS.replace("return one(", "return won(")
    book = TestBook(tmp_path, {"source/index.md": PAGE, "source/drawings/both.py": broken})
    assert "both.py:9: error" in book.html(ok=False)
    assert "both.py:9: error" in book.run("check", ok=False)
    book.edit("source/index.md", "{drawing} two", "{drawing} one\n:name: again")
    book.run("check")
