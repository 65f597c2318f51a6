import shutil
import threading
from contextlib import ExitStack
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from books import MYST, TestBook
from browsers import PATIENCE, PROGRAMS, Chromium, Firefox, WebKit, is_local, launch_chromium, needs
from journey import make_journey
from reader import Tab, prepare

IDENTITY = """
proofbook_subtitle = "A little of everything"
proofbook_chapter_label = "Part {number}"
proofbook_first_chapter = 0
proofbook_accent = "#ffcc00"  # too pale to read as it is
"""
CHINESE = {
    "The graph": "计算图",
    "Call `loss.backward` on a *leaf tensor*, and the **graph** is used up.": (
        "在*叶子张量*上调用 `loss.backward`，这张**图**就“用完”了。"
    ),
    "One add costs {measured}`cost.us:.2f` µs of memory bandwidth.": (
        "一次加法占用 {measured}`cost.us:.2f` µs 的内存带宽。"
    ),
    "The run": "运行",
    "What one add costs.": "一次加法的开销。",
    "A small add is cheap.": "小的加法很便宜。",
    "one add": "一次加法",
}


def pytest_itemcollected(item):
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker(needs("chromium"))


def make_specimen(root, conf=""):
    shutil.copytree(Path(__file__).with_name("specimen"), root, dirs_exist_ok=True)
    book = TestBook(root, conf=MYST + IDENTITY + conf)
    book.translate("first", CHINESE)
    book.translate("proofbook", {"Test Book": "样书", "Part {number}": "第 {number} 部分"})
    book.translate("first", {"The graph": "計算グラフをたどる"}, language="ja")
    return book


@pytest.fixture(scope="session")
def specimen(tmp_path_factory):
    """Built in three languages. Tests must not change it."""
    book = make_specimen(tmp_path_factory.mktemp("specimen 样"))
    assert "warning" not in book.html()
    return book


@pytest.fixture(scope="session")
def journey(tmp_path_factory):
    """Built in three languages. Tests must not change it."""
    book = make_journey(tmp_path_factory.mktemp("journey 样"))
    book.translate("long", {"Long": "Lang"}, language="de")
    assert "warning" not in book.html()
    return book


@pytest.fixture
def copy(specimen, tmp_path):
    """The specimen with its records and drawings, and no site."""
    root = tmp_path / "book"
    shutil.copytree(specimen.root, root, ignore=shutil.ignore_patterns("build"))
    shutil.copytree(specimen.root / "build/cache/values", root / "build/cache/values")
    return TestBook(root, conf=MYST + IDENTITY)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: a thread runs one Playwright at a time, and tests/cli starts its own."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def visit(browser, specimen):
    """Opens a page in Chromium alone. The test fails if it throws, lacks a file, or asks a host."""
    contexts, trouble = [], []

    def check_failure(request):
        if request.failure != "net::ERR_ABORTED":  # which is a page that was left
            trouble.append(request.url)

    def open_page(address, width=1400, book=specimen, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 700}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("request", lambda request: is_local(request.url) or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("requestfailed", check_failure)
        page.on("response", lambda reply: reply.status >= 400 and trouble.append(reply.url))
        page.goto(address if "://" in address else f"{book.root.as_uri()}/build/html/{address}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture(scope="session")
def launch(tmp_path_factory):
    with ExitStack() as stack:
        kinds = {"firefox": Firefox, "webkit": WebKit}
        yield cache(lambda name: kinds[name](stack, tmp_path_factory.mktemp(name)))


@pytest.fixture(params=[pytest.param(name, marks=needs(name)) for name in PROGRAMS])
def read(request, launch, specimen, tmp_path):
    """Opens a page as a `reader.Tab`. A test that asks for this runs in each of three browsers.

    It fails if the page throws, lacks a file, or asks another host for one. `old` takes away what
    Chrome 86 or Safari 14 lack. `served` is over HTTP, under a sub-path: from files, Firefox gives
    each page a storage of its own.
    """
    is_chromium = request.param == "chromium"
    browser = Chromium(request.getfixturevalue("browser")) if is_chromium else launch(request.param)

    def open_tab(address, width=1400, book=specimen, *, scripts=True, old=False, served=False):
        stack.close()  # one at a time
        site = tmp_path / f"site 站 {len(errors)}"  # new, so that nothing comes from a cache
        prepare(book.root / "build/html", site, scripts, old)
        tab = Tab(browser, f"{_serve(stack, tmp_path)}/{site.name}" if served else site.as_uri())
        browser.start(width)
        stack.callback(browser.finish)
        stack.callback(lambda: errors.append(tab.errors()))
        tab.go(address)
        return tab

    errors = []
    with ExitStack() as stack:
        yield open_tab
    assert not "".join(errors)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def _serve(stack, folder):
    handler = partial(_Quiet, directory=folder)
    server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    stack.callback(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}"
