import http.client
import re
import shutil
import signal
import time

import pytest
from books import TestBook

PO = "locale/zh_CN/LC_MESSAGES/index.po"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {
        "source/index.md": "# A\n\nUse `x`.\n\nIt is {measured}`n.n`.\n",
        "proofs/n.py": 'measured = {"n": 4711}\n',
    }
    book = TestBook(tmp_path_factory.mktemp("serve"), files)
    book.translate("index", {"Use `x`.": "使用 `x`。"})
    for name in ("loop", "another"):
        (book.root / "source" / name).symlink_to(".")
    server = book.start("proofbook", "serve", "-l", "zh_CN", "--port", "0")
    found = next(found for line in server.stdout if (found := re.search(r"http://\S+", line)))
    book.address = found[0]
    yield book
    server.send_signal(signal.SIGINT)
    assert "Traceback" not in server.communicate(timeout=30)[0]
    assert server.returncode == 0


def get(book, path, **headers):
    connection = http.client.HTTPConnection(book.address.split("/")[2], timeout=30)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def status_of(book, path, **headers):
    return get(book, path, **headers).status


def test_it_serves_the_site_and_nothing_else(book):
    assert book.address.startswith("http://127.0.0.1:")
    (book.root / "build/html/link").symlink_to(book.root)
    assert status_of(book, "/zh_CN/") == 200
    assert status_of(book, "/zh_CN") == 302
    outside = [
        "/../../conf.py",
        "/%2e%2e/%2e%2e/conf.py",
        "/link/conf.py",
        "/zh_CN/_static/",
        "/%00",
    ]
    for path in [*outside, f"/{book.root}/conf.py"]:
        assert status_of(book, path) == 404, path
    assert status_of(book, "/zh_CN/", Host="example.org") == 403
    (book.root / "build/html/link").unlink()


def test_a_first_page_that_is_a_link_leads_nowhere(book):
    (book.root / "build/html/folder").mkdir()
    (book.root / "build/html/folder/index.html").symlink_to(book.root / "conf.py")
    assert status_of(book, "/folder/") == status_of(book, "/folder/index.html") == 404


def test_pages_alone_get_the_reloading_script_and_nothing_is_cached(book):
    for path in ("/zh_CN/", "/zh_CN/index.html?q=1", "/zh_CN/absent.html"):
        page = get(book, path)
        assert re.search(rb'<script src="/_proofbook/reload.js" [^<]*</script>$', page.read())
        assert page.headers["Cache-Control"] == "no-store"
        assert page.headers.get_content_charset() == "utf-8"
    assert b"EventSource" in get(book, "/_proofbook/reload.js").read()
    assert get(book, "/editions.js").read().decode() == book.read("build/html/editions.js")
    assert status_of(book, "/_proofbook/events", Host="example.org") == 403


def wait_for(book, words):
    """Every page that is asked for meanwhile is there, and whole."""
    for _look in range(1200):
        page = get(book, "/zh_CN/")
        text = page.read().decode()
        assert page.status == 200 and "</html>" in text
        if words in text:
            return
        time.sleep(0.05)
    pytest.fail(f"the page never said {words!r}")


@pytest.mark.parametrize("how", ["removed", pytest.param("renamed", marks=pytest.mark.slow)])
def test_saves_are_seen_after_a_folder_was_replaced(book, how, tmp_path):
    source, page = book.root / "source", book.read("source/index.md")
    shutil.rmtree(source) if how == "removed" else source.rename(tmp_path / "former")
    book.write({"source/index.md": f"{page}\nFirst {how}.\n"})
    wait_for(book, f"First {how}.")
    book.edit("source/index.md", f"First {how}.", f"Second {how}.")
    wait_for(book, f"Second {how}.")


def test_saves_are_seen_in_a_folder_whose_name_starts_like_the_output(book):
    page = book.read("source/index.md") + "\n```{include} ../builders/part.md\n```\n"
    book.write({"builders/part.md": "Bricks.\n", "source/index.md": page})
    wait_for(book, "Bricks.")
    time.sleep(2)  # for the builds that the new folder has set off
    book.edit("builders/part.md", "Bricks", "Mortar")
    wait_for(book, "Mortar.")


@pytest.mark.tools("chromium")
def test_an_open_page_follows_edits_and_shows_faults(book):
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(book.address)
        main, faults = page.locator("[role=main]"), page.locator("#proofbook-faults")
        expect.set_options(timeout=60_000)
        book.edit(PO, "使用", "请用")
        expect(main).to_contain_text("请用")
        book.edit(PO, "请用 `x`", "<b>坏了")
        expect(faults).to_contain_text("index.po:4: error")
        expect(main).to_contain_text("请用")
        book.edit(PO, "<b>坏了", "好了 `x`")
        expect(main).to_contain_text("好了")
        expect(faults).to_have_count(0)
        book.edit("proofs/n.py", "4711", "4712")
        expect(main).to_contain_text("4712")
        book.write({"conf.py": book.read("conf.py") + "oops(\n"})
        expect(faults).to_contain_text("conf.py:4: error")
