"""What is kept or put off for speed changes no result."""

import os
import pickle
import re
import subprocess
import sys

import pytest
from books import TestBook, text_of
from revisions import EDITS, EPOCH, UNNAMED, differing, new_book

from proofbook.base.cache import Cache
from proofbook.building.patterns import remembered_patterns
from proofbook.measuring.machine import cores
from proofbook.sphinxext.pages import Page
from proofbook.translations.message import Message

BUILD_AT_EACH_LINE = """
import multiprocessing, pathlib, sys
from proofbook.book import Book
from proofbook.building.build import build_editions
from proofbook.building.workers import Crew
from proofbook.cli.options import chosen_editions

with Crew() as crew:
    for line in sys.stdin:
        book = Book.open(pathlib.Path.cwd())
        result = build_editions(book, chosen_editions(book, (), ["html"]), len, crew=crew)
        assert result.built and not result.failed, result.faults
        print(sorted(child.pid for child in multiprocessing.active_children()), flush=True)
"""
USES_WHAT_WAS_PUT_OFF = """
def setup(app):
    def look(app):
        import requests.exceptions, snowballstemmer
        from PIL.Image import new
        from sphinx.util import requests as wrapper
        assert requests.exceptions.Timeout is not OSError and callable(wrapper.get)
        stem = snowballstemmer.stemmer("english").stemWord
        import copy, pickle, re, urllib.request
        from docutils.parsers.rst.directives.images import url2pathname
        from PIL.ExifTags import TAGS
        from pygments.lexers import RstLexer
        from sphinx.builders.epub3 import _XML_NAME_PATTERN as name
        assert type(name) is not re.Pattern and isinstance(name, re.Pattern)
        assert re.sub(name, "-", "a 1b") == copy.deepcopy(name).sub("-", "a 1b") == "- 1-"
        assert pickle.loads(pickle.dumps(name)) == re.compile(name.pattern, name.flags)
        assert isinstance(RstLexer, type) and isinstance(urllib.request.Request, type)
        assert url2pathname("a%20b") == "a b" and TAGS[274] == "Orientation"
        print(new("L", (2, 3)).size, stem("runs"))
    app.connect("builder-inited", look)
    app.connect("linkcheck-process-uri", lambda app, uri: None)
extensions += ["sphinx.ext.doctest"]
"""


@pytest.fixture
def builder(monkeypatch):
    """Gives a function that builds with waiting workers, and says which those are."""
    monkeypatch.setenv(*next(iter(EPOCH.items())))
    started = []

    def start(book):
        command, pipe = [sys.executable, "-P", "-c", BUILD_AT_EACH_LINE], subprocess.PIPE
        process = subprocess.Popen(command, cwd=book.root, stdin=pipe, stdout=pipe, text=True)
        started.append(process)

        def build():
            print(file=process.stdin, flush=True)
            workers = process.stdout.readline()
            assert workers
            return workers

        return build

    yield start
    for process in started:
        process.communicate(timeout=60)
        assert process.returncode == 0


@pytest.mark.slow
def test_a_worker_that_waits_gives_what_a_clean_build_gives(tmp_path, builder):
    book = new_book(tmp_path / "book")
    build = builder(book)
    first = build()
    for name in ("page", "title", "catalog", "label", "script", "drawing", "included"):
        EDITS[name](book)
        assert build() == first, name
    UNNAMED["drawing's data"](book)
    build()
    book.translate("proofbook", {"Test Book": "书", "Search": "找"})
    assert build() == first
    assert not differing(book, ("-f", "html"), tmp_path / "clean")
    UNNAMED["extension's helper"](book)
    assert build() != first
    assert "Extension v01." in text_of(book.page("one"))


INTERRUPTED_AS_A_WORKER_TAKES_ITS_TASK = """
from proofbook.building import workers
def takes(worker, task, real=workers._Worker.takes):
    assert real(worker, task)
    raise KeyboardInterrupt
workers._Worker.takes = takes
"""


@pytest.mark.slow
def test_ctrl_c_between_two_steps_leaves_no_worker_to_wait_for(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"})
    command = [
        sys.executable,
        "-P",
        "-c",
        INTERRUPTED_AS_A_WORKER_TAKES_ITS_TASK + BUILD_AT_EACH_LINE,
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(command, cwd=tmp_path, text=True, **pipes)
    try:
        print(file=process.stdin, flush=True)
        assert process.stdout.readline()
        book.write({"source/index.md": "# B\n"})
        assert "KeyboardInterrupt" in process.communicate("\n", timeout=30)[1]
    finally:
        process.kill()


@pytest.mark.slow
def test_a_module_that_autodoc_imported_is_imported_anew(tmp_path, builder):
    page = "# A\n```{eval-rst}\n.. automodule:: thing\n```\n"
    conf = "import os, sys\nsys.path.insert(0, os.path.abspath('lib'))\n"
    files = {"source/index.md": page, "lib/thing.py": '"""Old words."""\n'}
    book = TestBook(tmp_path, files, conf + "extensions += ['sphinx.ext.autodoc']\n")
    build = builder(book)
    build()
    book.edit("lib/thing.py", "Old", "Newer")
    build()
    assert "Newer words." in text_of(book.page())


@pytest.mark.slow
def test_an_import_that_was_put_off_is_there_when_it_is_wanted(tmp_path):
    page = "---\ntocdepth: 1\n---\n# A\n```pycon\n>>> 1  # doctest: +SKIP\n```\n"
    page += "```rest\n**a**\n```\n"
    book = TestBook(tmp_path, {"source/index.md": page}, USES_WHAT_WAS_PUT_OFF)
    # A variable of Python's own gives a new interpreter, where the other tests fork.
    assert "(2, 3) run" in book.html("-W", env={"PYTHONHASHSEED": "7"})
    assert text_of(book.page().pre) == ">>> 1"
    assert text_of(book.page().select_one(".highlight-rest .gs")) == "**a**"


def test_a_remembered_pattern_is_the_same_and_is_not_parsed_again(tmp_path, monkeypatch):
    cache, pattern = Cache(tmp_path), r"(?P<word>[一-鿿é]+)\s(\d)"
    with remembered_patterns(cache):
        first = re.compile(pattern, re.IGNORECASE)
    re.purge()
    monkeypatch.setattr("os.getpid", lambda: 1)  # another process has only what is on the disk
    with monkeypatch.context() as patch, remembered_patterns(cache):
        patch.setattr(re._parser, "parse", None)
        second = re.compile(pattern, re.IGNORECASE)
    assert second == first and second is not first
    assert second.search("a É张 4").groupdict() == {"word": "É张"}
    with remembered_patterns(cache), pytest.raises(re.error):
        re.compile("(")


@pytest.mark.parametrize("languages", [("-l", "zh_CN"), ()], ids=["alone", "beside English"])
def test_warnings_that_a_long_build_puts_off_reach_the_review_pages_and_check(tmp_path, languages):
    pages = {f"source/p{n}.md": f"# P{n}\n\nBake it for three hours.\n" for n in range(6)}
    book = TestBook(tmp_path, pages | {"source/index.md": "# A\n```{toctree}\n:glob:\n\np*\n```\n"})
    for name in ("p0", "p5"):  # either process may judge one
        book.translate(name, {"Bake it for three hours.": "烤四个小时。"})
    book.html(*languages)
    checked = book.run("check")
    for name in ("p0", "p5"):
        assert "the source has 'three'" in text_of(book.page(f"_review/pages/{name}", "zh_CN"))
        assert f"{name}.po:4: warning: the source has 'three'" in checked


@pytest.mark.slow
def test_what_is_prepared_is_what_a_build_asks_for(tmp_path):
    conf = "import jinja2, proofbook.formats.html.lowering as css\ncss.lowered = None\n"
    conf += "import proofbook.formats.shared.templating as ours\nours._TEMPLATES.compile = (\n"
    conf += (
        "    lambda s, name, *a, real=ours._TEMPLATES.compile: print(name) or real(s, name, *a))\n"
    )
    book = TestBook(tmp_path, {"source/index.md": "# A\n"}, conf)
    book.translate("index", {"A": "甲"})
    code = "from proofbook.building.preparing import *; from proofbook.formats import *\n"
    code += "prepare(Book.open(Path.cwd()).cache, [HTML, EPUB])"
    book.write({"conf.py": (kept := book.read("conf.py")).replace(conf, "")})
    subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, check=True)
    book.write({"conf.py": kept})
    printed = book.run("build", "-f", "html", "-f", "epub").split()
    assert "icon.svg" in printed and not {"root.html", "page.html", "content.opf"} & set(printed)


GROWS = """
def setup(app):
    app.ballast = b"x" * %d
    app.connect("builder-inited", lambda app: print("worker", __import__("os").getpid()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.parametrize(("size", "workers"), [(0, 1), (260_000_000, 2)])
def test_a_worker_that_has_grown_leaves_the_next_edition_to_a_new_one(tmp_path, size, workers):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"}, GROWS % size)
    printed = book.run("build", "-f", "html", "-f", "epub", env={"PYTHONHASHSEED": "7"})
    assert len(set(re.findall(r"worker \d+", printed))) == workers
    assert printed.count("building en") == 1 and printed.count("finished en") == 2


@pytest.mark.parametrize(("page", "status"), [("# A\n", 0), ("{measured}`no.such`\n", 1)])
def test_the_command_ends_with_its_status_and_last_words(tmp_path, page, status):
    conf = "import atexit\natexit.register(print, 'last', end='')\n"
    TestBook(tmp_path, {"source/index.md": page}, conf)
    command = [sys.executable, "-P", "-m", "proofbook", "build", "-f", "html"]
    buffered = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=buffered)
    assert (done.returncode, done.stdout[-4:]) == (status, "last")


def test_messages_that_changed_after_unpickling_are_pickled_again():
    page = pickle.loads(pickle.dumps(Page([Message("a")])))
    twin = pickle.loads(pickle.dumps(page))
    page.messages.append(Message("b"))
    assert pickle.loads(pickle.dumps(page)).messages == [Message("a"), Message("b")]
    assert twin.messages == [Message("a")]


NOTES_ITS_WRITERS = """
import os
def note(app, name, template, context, doctree):
    if doctree and "WRITERS" in os.environ:
        with open(os.environ["WRITERS"], "a") as log:
            print(os.getpid(), file=log)
    if name == os.environ.get("BLOCKED"):
        app.builder.get_outfilename(name).unlink(missing_ok=True)
        app.builder.get_outfilename(name).symlink_to("absent/page.html")
def setup(app):
    app.connect("html-page-context", note)
    return {"parallel_write_safe": %s}
"""


def book_of_eight_pages(root, is_safe=True):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="9"/>'
    files = {"source/index.md": "# Book\n\n```{toctree}\n:glob:\n\np*\n```\n"}
    for n in range(8):
        files[f"source/p{n}.md"] = f"# Page {n}\n\n![A bar]({n}.svg) After {{doc}}`p0`.\n"
        files[f"source/{n}.svg"] = picture % (n + 1)
    conf = "import sys; sys.path.insert(0, '.')\nextensions += ['noting']\n"
    return TestBook(root, {**files, "noting.py": NOTES_ITS_WRITERS % is_safe}, conf)


@pytest.mark.skipif(sys.platform != "linux" or cores() < 2, reason="needs a spare core")
@pytest.mark.parametrize(("is_safe", "writers"), [(True, 2), (False, 1)])
def test_a_new_title_is_written_by_two_processes_if_that_is_safe(tmp_path, is_safe, writers):
    book = book_of_eight_pages(tmp_path / "book", is_safe)
    book.html(env=EPOCH)
    book.edit("source/p0.md", "Page 0", "The first")
    book.html("-v", env={**EPOCH, "WRITERS": str(tmp_path / "writers")})
    noted = (tmp_path / "writers").read_text().split()
    assert (len(noted), len(set(noted))) == (9, writers)
    assert all("After The first" in text_of(book.page(f"p{n}")) for n in range(8))
    assert not differing(book, ("-f", "html"), tmp_path / "clean")


def test_a_warning_on_a_page_that_the_second_process_wrote_is_given(tmp_path):
    book = book_of_eight_pages(tmp_path)
    book.edit("source/p1.md", "# Page 1", "(one)=\n# Page 1")
    for n in range(2, 8):
        book.edit(f"source/p{n}.md", "After", "{ref}`one`")
    assert "warning" not in book.html()
    book.edit("source/p1.md", "(one)=\n", "")
    warned = re.findall(r"p(\d)\.md:3: warning: undefined label", book.html("-v"))
    assert sorted(warned) == list("234567")


def test_a_page_that_the_second_process_cannot_write_is_one_fault(tmp_path):
    book = book_of_eight_pages(tmp_path)
    book.html()
    book.edit("source/p0.md", "Page 0", "The first")
    assert book.html(ok=False, env={"BLOCKED": "p2"}).count("error writing file") == 1
