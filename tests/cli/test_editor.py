"""The editor in a served page: by its requests, and in a real browser."""

import http.client
import json
import re
import shutil
import signal

import pytest
from books import MYST, TestBook, catalog

from proofbook.translations.message import Message

pytestmark = pytest.mark.slow
PO = "locale/zh_CN/LC_MESSAGES/{}.po".format
COST = "A tensor costs {measured}`n.n` with `x`."
INDEX = f"""# Start

{COST}

See [the next page](next.md).

The sky is very blue today.

```{{drawing}} bars
:alt: Some bars
A caption.
```

```{{toctree}}
:caption: Chapters
next
bare
```
"""
DRAWING = """from matplotlib.figure import Figure

def bars(records, _):
    figure = Figure(figsize=(3, 1))
    figure.text(0.1, 0.5, _("width"))
    return figure
"""
CHINESE = {
    "Chapters": "章节",
    "Start": "开始",
    COST: "张量用 `x` 要 {measured}`n.n`。",
    "See [the next page](next.md).": "见[下一页](next.md)。",
    "The sky is very blue today.": "天是蓝的。",
    "Some bars": "几个条",
    "A caption.": "图题。",
    "width": "宽度",
}
OUTDATED = '#, fuzzy\n#| msgid "The sky is blue."\n'
FILES = {
    "source/index.md": INDEX,
    "source/next.md": "# Next\n\nShared words.\n\nFar away.\n",
    "source/bare.md": "# Bare\n\n```{include} next.md\n:start-line: 2\n:end-line: 3\n```\n",
    "source/drawings/bars.py": DRAWING,
    "proofs/n.py": 'measured = {"n": 4711}\n',
    "locale/zh_CN/terms.toml": 'tensor = { write = ["张量"], never = ["张亮"] }\n',
    PO("index"): catalog(CHINESE, ["The sky is very blue today."]).replace("#, fuzzy\n", OUTDATED),
    PO("next"): catalog({"Next": "下一页", "Shared words.": ""}),
    "more/zh_CN/LC_MESSAGES/next.po": catalog({"Far away.": "很远。"}),
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    conf = MYST + 'locale_dirs = ["locale", "more"]\n'
    book = TestBook(tmp_path_factory.mktemp("editor"), FILES, conf)
    server = book.start("proofbook", "serve", "-l", "zh_CN", "--port", "0")
    book.address = next(found for line in server.stdout if (found := re.search(r"http:\S+", line)))[
        0
    ]
    book.host = book.address.split("/")[2]
    book.token = re.search(r'data-token="(.*?)"', request(book, "GET", "/zh_CN/")[1])[1]
    yield book
    server.send_signal(signal.SIGINT)
    assert "Traceback" not in server.communicate(timeout=30)[0]


@pytest.fixture
def book(served):
    """Its files are put back after each test."""
    yield served
    (served.root / PO("bare")).unlink(missing_ok=True)
    served.write({name: text for name, text in FILES.items() if served.read(name) != text})


def request(book, method, path, body=None, headers=()):
    connection = http.client.HTTPConnection(book.host, timeout=60)
    connection.request(method, path, body, {k: v for k, v in dict(headers).items() if v})
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


def post(book, body, **headers):
    ours = {"Origin": f"http://{book.host}", "X-Proofbook-Token": book.token}
    status, text = request(book, "POST", "/_proofbook/editor", body, ours | headers)
    return status, json.loads(text)


def question(ask, name, source, **fields):
    named = {"language": "zh_CN", "catalog": name, "passage": Message(source).passage}
    return json.dumps({"ask": ask, **named, **fields})


def entry(book, name, source):
    return post(book, question("entry", name, source))[1]["entry"]


def save(book, name, source, text, **fields):
    fields = {"version": entry(book, name, source)["version"], "text": text} | fields
    return post(book, question("save", name, source, **fields))


def test_only_the_served_page_can_save(book):
    body = question(
        "save", "index", "Start", text="坏", version=entry(book, "index", "Start")["version"]
    )
    strangers = [
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "example.org", "Origin": "http://example.org"},
        {"X-Proofbook-Token": None},
        {"X-Proofbook-Token": "é"},
    ]
    assert [post(book, body, **each)[0] for each in strangers] == [403] * len(strangers)
    assert post(book, None, **{"Content-Length": "99000000"})[0] == 413
    odd = ["[]", "{", '{"ask": "\\ud800"}', question("save", "index", "Start")]
    odd += [
        question("check", "index", "Start", **each) for each in ({"text": 1}, {"language": "en"})
    ]
    assert [post(book, each)[0] for each in odd] == [400] * len(odd)
    outside = question("save", "../../../conf", "Start", text="坏", version="")
    assert post(book, outside) == (409, {"gone": True})
    assert book.read(PO("index")) == FILES[PO("index")]
    for path in ("/_proofbook/reload.js", "/_proofbook/settings.js?zh_CN"):
        assert book.token not in request(book, "GET", path)[1]
    published = (path for path in (book.root / "build/html").rglob("*") if path.is_file())
    assert not [path for path in published if re.search(rb"_proofbook/|pbe-", path.read_bytes())]


def test_each_entry_goes_to_its_own_file(book, tmp_path):
    assert save(book, "next", "Far away.", "远方。")[0] == 200
    assert "远方" in book.read("more/zh_CN/LC_MESSAGES/next.po")
    assert save(book, "bare", "Shared words.", "共用。")[0] == 200
    assert book.read(PO("next")) == catalog({"Next": "下一页", "Shared words.": "共用。"})
    (link := book.root / PO("bare")).symlink_to(tmp_path / "other.po")
    assert "leads out" in save(book, "bare", "Bare", "空")[1]["refused"][0]["message"]
    assert not list(tmp_path.iterdir())
    link.unlink()
    assert save(book, "bare", "Bare", "空")[0] == 200
    assert "Language: zh_CN" in book.read(PO("bare"))
    assert book.read(PO("bare")).endswith('#: source/bare.md\nmsgid "Bare"\nmsgstr "空"\n')


def test_a_faulty_text_is_saved_only_as_unfinished_or_as_deliberate(book):
    text = "要 {measured}`n.n`。"
    assert save(book, "index", COST, text)[0] == 409
    assert book.read(PO("index")) == FILES[PO("index")]
    saved = save(book, "index", COST, text, unfinished=True, reviewed=True)[1]["saved"]
    assert (saved["state"], saved["reviewed"]) == ("outdated", False)
    assert save(book, "index", COST, text, reason='no\nmsgid "x"')[0] == 200
    assert f'\n\n# deliberate: no msgid "x"\nmsgid "{COST}"' in book.read(PO("index"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, book):
    page, errors = browser.new_page(viewport={"width": 1300, "height": 800}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_default_timeout(60_000)
    page.goto(book.address)
    page.field = page.locator("#proofbook-translation")
    page.editor, page.panel = page.locator("#proofbook-editor"), page.locator("#proofbook-faults")
    page.passage = lambda text: page.locator(f'[data-passage="{Message(text).passage}"]').first
    yield page
    page.close()
    assert not errors


def edit(page, source):
    from playwright.sync_api import expect

    def is_open():
        return page.editor.is_visible() and source in page.editor.inner_text()

    # The build that puts the last test's files back may reload the page under the click.
    while not is_open():
        page.passage(source).click(modifiers=["Alt"], position={"x": 3, "y": 8})
        page.wait_for_function("!document.querySelector('.pbe-waiting')")
    expect(page.field).to_be_focused()


@pytest.mark.tools("chromium")
def test_mending_a_sentence_with_an_input_method(book, page):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import expect

    page.passage(COST).dblclick(position={"x": 8, "y": 8})
    assert page.evaluate("String(getSelection())") and page.editor.is_hidden()
    edit(page, COST)
    expect(page.editor).to_contain_text(re.compile("tensor 张量.*`n.n` 4,?711"))
    page.field.fill("张亮用 `x 要 {measured}`n.n`。")
    expect(page.editor.locator(".pbe-error")).to_have_count(1)
    results = Axe().run(page, context="#proofbook-served")
    assert results.violations_count == 0, results.generate_report()
    page.field.fill("张亮用 `x` 要 {measured}`n.n`。")
    expect(page.editor.locator(".pbe-faults")).to_have_text(re.compile("^警告 张亮"))
    page.field.fill(CHINESE[COST])

    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "hao", "selectionStart": 3, "selectionEnd": 3}
    )
    for key in ("Escape", "Enter"):
        page.field.dispatch_event("keydown", {"key": key, "ctrlKey": True, "isComposing": True})
    page.evaluate("""() => {
        window.old = true;
        const events = new EventSource("/_proofbook/events");
        events.onmessage = ({ data }) => (window.news = JSON.parse(data));
    }""")
    version = page.wait_for_function("window.news?.version").json_value()
    page.clock.install()
    book.edit(PO("index"), "图题", "图注")
    page.wait_for_function("version => news.version !== version", arg=version)
    page.clock.run_for(10_000)
    assert page.evaluate("window.old")
    keyboard.send("Input.insertText", {"text": "好"})
    expect(page.passage("A caption.")).to_contain_text("图注")
    expect(page.field).to_have_value(CHINESE[COST] + "好")
    expect(page.field).to_be_focused()

    page.keyboard.press("Control+Enter")
    expect(page.passage(COST)).to_contain_text("。好")
    assert page.editor.is_hidden()
    wanted = FILES[PO("index")].replace("图题", "图注").replace("`。", "`。好")
    assert book.read(PO("index")) == wanted


@pytest.mark.tools("chromium")
def test_the_keyboard_goes_on_across_pages(book, page):
    from playwright.sync_api import expect

    edit(page, "Start")
    page.keyboard.press("Alt+Shift+ArrowDown")
    expect(page.editor.locator("ins")).to_contain_text("very")
    assert not page.editor.get_by_role("checkbox").is_checked()
    page.editor.get_by_role("checkbox").press("Space")
    page.keyboard.press("Control+Shift+Enter")
    expect(page.editor.locator(".pbe-source")).to_have_text("Shared words.")
    expect(page.field).to_be_focused()
    assert page.url.endswith("/next.html")
    now = re.sub("# reviewed: .*\n", OUTDATED, book.read(PO("index")))
    assert now == FILES[PO("index")] != book.read(PO("index"))


@pytest.mark.tools("chromium")
def test_messages_with_no_element_of_their_own(book, page):
    from playwright.sync_api import expect

    edit(page, "Start")
    page.keyboard.press("Escape")
    page.keyboard.press("Shift+E")
    page.keyboard.type("test boo")
    expect(page.locator(".pbe-row")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.editor).to_contain_text("proofbook.po")
    page.keyboard.press("Escape")
    page.locator(".book-contents .rail-title").click(modifiers=["Alt"])
    expect(page.field).to_have_value("章节")
    page.keyboard.press("Escape")
    page.locator("figure img").hover()
    page.locator(".pbe-pencil").click()
    expect(page.field).to_have_value("几个条")
    page.editor.get_by_role("button", name="宽度").click()
    expect(page.field).to_have_value("宽度")


@pytest.mark.tools("chromium")
def test_nothing_is_lost_to_a_change_in_the_file_or_the_source(book, page):
    from playwright.sync_api import expect

    edit(page, "A caption.")
    page.field.fill("我的。")
    book.edit(PO("index"), "图题", "别人的")
    page.keyboard.press("Control+Enter")
    expect(page.editor.locator(".pbe-conflict")).to_contain_text("别人的。")
    expect(page.passage("A caption.")).to_contain_text("别人的")
    assert "我的" not in book.read(PO("index"))
    page.editor.get_by_role("button", name="保留我的").click()
    expect(page.editor.locator(".pbe-conflict")).to_have_text("另一个版本别人的。")
    book.edit("source/index.md", "A caption.", "A new caption.")
    expect(page.passage("A new caption.")).to_be_visible()
    expect(page.editor.locator("ins")).to_have_text("new")
    page.keyboard.press("Control+Enter")
    expect(page.passage("A new caption.")).to_contain_text("我的。")


@pytest.mark.tools("chromium")
def test_the_panel_leads_from_a_fault_to_its_entry(book, page):
    from playwright.sync_api import expect

    book.write({"locale/zh_CN/terms.toml": "tensor = ["})
    expect(page.panel).to_contain_text("terms.toml:1: warning: not valid TOML")
    page.panel.get_by_role("button", name="关闭").click()
    expect(page.panel).to_have_count(0)
    book.edit(PO("next"), "下一页", "`下一页")
    expect(page.panel).to_contain_text("上一次成功构建的页面")
    page.panel.locator(".pbe-error button").click()
    expect(page.field).to_have_value("`下一页")
    page.field.fill("后一页")
    page.keyboard.press("Control+Enter")
    expect(page.passage("Next")).to_contain_text("后一页")


@pytest.mark.tools("chromium")
def test_the_review_pages_show_a_fault_and_open_its_editor(book, page):
    from playwright.sync_api import expect

    page.goto(f"{book.address}_review/pages/next.html")
    book.edit(PO("next"), "下一页", "`下一页")
    expect(page.passage("Next")).to_have_class(re.compile("faulty"))
    edit(page, "Next")
    page.field.fill("后一页")
    page.keyboard.press("Control+Shift+Enter")
    expect(page.editor.locator(".pbe-source")).to_have_text("Shared words.")
    expect(page.passage("Next")).to_have_class(re.compile("translated"))
