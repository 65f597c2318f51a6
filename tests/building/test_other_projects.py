"""Books that are not ours: new ones, and Sphinx projects that were there before."""

from books import TestBook, catalog, main_of, text_of

EXISTING = {
    "docs/conf.py": (
        'project = "Old"\nextensions = ["myst_parser", "sphinx_design", "proofbook"]\n'
        'html_theme = "alabaster"\nroot_doc = "start"\nlocale_dirs = ["translations"]\n'
    ),
    "docs/start.rst": (
        "Start\n=====\n\nIt is :measured:`n.n` today.\n\n.. proof:: n\n\n   A caption.\n\n"
        ".. toctree::\n\n   guide/cards\n"
    ),
    "docs/guide/cards.md": "# Cards\n\n```{card} A title\nIt holds {measured}`n.n`.\n```\n",
    "docs/proofs/n.py": 'measured = {"n": 4711}\n',
    "docs/translations/zh_CN/LC_MESSAGES/start.po": catalog(
        {"It is :measured:`n.n` today.": "今天是:measured:`n.n`。", "A caption.": "说明。"}
    ),
    # Sphinx's own default is one catalog for a folder.
    "docs/translations/zh_CN/LC_MESSAGES/guide.po": catalog(
        {"A title": "标题", "It holds {measured}`n.n`.": "内有 {measured}`n.n`。"}
    ),
}


def test_an_existing_project_keeps_its_layout_theme_and_catalogs(tmp_path):
    book = TestBook(tmp_path, EXISTING)
    (tmp_path / "conf.py").unlink()
    assert "warning" not in book.html()
    book.run("-b", "html", "-W", "-D", "language=zh_CN", "docs", "out", module="sphinx")
    for site in ("build/html/zh_CN", "out"):
        assert "今天是4711。" in text_of(main_of(tmp_path / site / "start.html"))
        assert "标题 内有 4711。" in text_of(main_of(tmp_path / site / "guide/cards.html"))
        assert "alabaster.css" in book.read(f"{site}/start.html")
    book.run("update")
    assert not (tmp_path / "docs/translations/zh_CN/LC_MESSAGES/guide").exists()


def test_init_makes_a_book_and_overwrites_nothing(tmp_path):
    book = TestBook(tmp_path)
    assert "conf.py: error: this exists already" in book.run("init", ".", ok=False)
    assert not (tmp_path / "source").exists()
    book.run("init", "新 书")
    book.root = tmp_path / "新 书"
    assert "warning" not in book.html()
    assert "no errors, no warnings" in book.run("check")
    book.run("update", "--check")
    assert "10,000 项" in text_of(book.page("lookup", "zh_CN"))
    assert "模型" in text_of(book.page(language="zh_CN").select_one(".notice"))


def test_editions_built_apart_are_joined(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"})
    book.translate("index", {"A": "甲"})
    assert "no language's site" in book.run("site", ok=False)
    book.run("build", "-f", "html", "-f", "epub")
    whole = book.read("build/html/index.html")
    (tmp_path / "build/html/index.html").unlink()
    book.run("site")
    assert book.read("build/html/index.html") == whole
    assert "test-book-zh_CN.epub" in whole


def test_without_tex_it_says_what_to_install_and_builds_the_rest(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"})
    said = book.run("build", env={"PATH": str(tmp_path)}, ok=False)
    assert "XeLaTeX" in said
    assert "texlive-xetex" in said
    assert (tmp_path / "build/epub/test-book-en.epub").exists()


def test_a_fault_in_conf_or_its_hooks_has_a_line(tmp_path):
    hook = "def setup(app):\n    app.connect('doctree-read', lambda app, tree: 1 / 0)\n"
    book = TestBook(tmp_path, {"source/index.md": "# A\n"}, hook)
    assert "conf.py:4: error: ZeroDivisionError" in book.html(ok=False)
