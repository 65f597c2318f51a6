"""Sphinx's options and make targets, on the book that `init` makes, with real make."""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from books import ROOT, TestBook, main_of, text_of

PAGE = """# Title

```{only} draft
Unfinished.
```

{py:func}`nowhere`
"""


@pytest.fixture
def book(tmp_path):
    book = TestBook(
        tmp_path, {"source/index.md": PAGE}, 'author = "D" if tags.has("draft") else ""'
    )
    book.translate("index", {"Title": "标题"})
    return book


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    book = TestBook(tmp_path_factory.mktemp("init"))
    book.run("init", "my book")
    book.root /= "my book"
    return book


def make(book, *arguments, ok=True):
    command = ["make", *arguments, f"PROOFBOOK={sys.executable} -m proofbook", "READY="]
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    done = subprocess.run(command, cwd=book.root, env=environment, capture_output=True, text=True)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_options_change_the_edition_and_its_stamp(book):
    options = "-Dlanguage=zh-cn", "-t", "draft", "-D", "project=Other"
    book.html(*options)
    assert not (book.root / "build/html/en").exists()
    assert "Unfinished" in text_of(book.page(language="zh_CN"))
    assert "<title>Other" in book.read("build/html/zh_CN/index.html")
    assert "ok" in book.run("audit", "-f", "html", *options)
    assert "up to date" in book.html(*options, "-j", "1")
    assert book.html("-l", "zh_CN", "-q") == ""
    assert "Unfinished" not in text_of(book.page(language="zh_CN"))


@pytest.mark.slow
def test_warnings_fail_every_time_under_W(book):
    assert "nowhere" not in book.html("-l", "en", "-W")
    for _ in range(2):
        assert "nowhere" in book.html("-l", "en", "-nW", "--keep-going", "-w", "log", ok=False)
    assert "nowhere" in book.read("log")
    book.edit("source/index.md", "{py:func}", "{no-such-role}")
    assert "no-such-role" in book.html("-l", "en")
    assert "no-such-role" not in book.html("-l", "en", "-a")
    assert "no-such-role" in book.html("-l", "en", "-E")
    for _ in range(2):
        assert "no-such-role" in book.html("-l", "en", "-W", ok=False)
    book.run("check", "-W", "--keep-going", ok=False)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("-b text", "proofbook sphinx"),
        ("-C", "conf.py is found"),
        ("-D nitpicky", "name=value"),
        ("-D language=ko", "there is no 'ko'"),
        ("-l en -D language=zh_CN", "not both"),
        ("-l en -D projcet=X", "did you mean 'project'"),
        ("-j 0", "positive"),
    ],
)
def test_what_cannot_be_honoured_is_refused(book, options, reason):
    assert reason in book.html(*options.split(), ok=False)
    assert not (book.root / "build/html/en").exists()


@pytest.mark.slow
def test_make_has_sphinxs_targets(started):
    make(started, "html", "SPHINXOPTS=-D language=zh_CN -W --keep-going", "O=-q")
    assert [path.name for path in started.root.glob("build/html/*/")] == ["zh_CN"]
    make(started, "gettext")
    assert 'msgid "Finding a number"' in started.read("build/gettext/lookup.pot")
    make(started, "text", "LANGS=zh_CN")
    assert "10,000 项" in started.read("build/zh_CN/text/lookup.txt")
    assert "did you mean 'linkcheck'" in make(started, "linkchek", ok=False)
    assert "build -f pdf" in make(started, "pdf", ok=False)
    assert "BUILDDIR" in make(started, "html", "BUILDDIR=elsewhere", ok=False)


@pytest.mark.slow
def test_linkcheck_tries_a_translations_links(book, started):
    shutil.copy(started.root / "Makefile", book.root)
    handler = partial(SimpleHTTPRequestHandler, directory=book.root)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        link = f"[It](http://127.0.0.1:{server.server_port}/conf.py)"
        book.write({"source/index.md": f"# Title\n\n{link}\n"})
        book.translate("index", {link: link.replace("conf.py", "gone") + " #noqa"})
        try:
            make(book, "linkcheck")
            make(book, "linkcheck", "O=-D language=zh_CN", ok=False)
        finally:
            server.shutdown()
    assert "/gone" in book.read("build/linkcheck/output.txt")


@pytest.mark.slow
@pytest.mark.parametrize("builder", ["html", "latex", "epub"])
def test_read_the_docs_builds_from_the_source_folder(started, tmp_path, builder):
    book = TestBook(shutil.copytree(started.root, tmp_path / "b", ignore=lambda *_: ["build"]))
    paths = 'html_static_path = ["style"]\nlatex_additional_files = ["style/own.css"]\n'
    book.write({"conf.py": started.read("conf.py") + paths, "style/own.css": "p {}"})
    book.root /= "source"
    environment = {"READTHEDOCS": "True", "READTHEDOCS_CANONICAL_URL": "https://example.org/zh/1/"}
    options = "-W", "-b", builder, "-d", "_build/doctrees", "-D", "language=zh-cn"
    book.run(*options, ".", out := tmp_path / "out", module="sphinx", env=environment)
    assert any(out.glob({"html": "_static/own.css", "latex": "own.css", "epub": "*.epub"}[builder]))
    if builder == "html":
        assert "10,000 项" in text_of(main_of(out / "lookup.html"))
        page = (out / "lookup.html").read_text(encoding="utf-8")
        assert 'rel="canonical" href="https://example.org/zh/1/lookup.html"' in page
        assert "hreflang" not in page and not (out / "sitemap.xml").exists()
        assert "run proofbook in" in book.html(ok=False)


def test_this_books_makefile_passes_on_the_same():
    def planned(*arguments):
        command = ["make", "-n", "--no-print-directory", *arguments]
        return subprocess.check_output(command, cwd=ROOT, text=True).splitlines()[-1].split()[3:]

    assert planned("epub", "O=-W") == ["build", "--install", "-W", "-f", "epub"]
    assert planned("man", "SPHINXOPTS=-q") == ["sphinx", "--install", "man", "-q"]
