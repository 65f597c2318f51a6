"""The editor and `check` on comments, printed words and the labels of an image."""

import re
import shutil
import signal

import pytest
from books import MYST, TestBook, catalog

from proofbook.translations.message import Message

pytestmark = pytest.mark.slow
PO = "locale/de/LC_MESSAGES/index.po"
INDEX = """# Start

```yaml+jinja
# Some words
a: {{ b }}
```

% i18n:context: of a race
```{proof} race
```

```{image} door.svg
```
"""
FILES = {
    "source/index.md": INDEX,
    "source/door.svg": (
        '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="40">'
        '<text y="20">the door</text></svg>'
    ),
    "proofs/race.py": 'measured = {"n": 1}\nprint("first  1")\n',
    PO: catalog({"Some words": "Ein {{ Wort }}", "the door": "die Tür", "first": "zuerst"})
    + '\nmsgctxt "of a race"\nmsgid "first"\nmsgstr "Erster"\n',
}
SETTINGS = "".join(f"proofbook_translate_{each} = True\n" for each in ("comments", "output", "svg"))
REFUSED = "in yaml+jinja this would change the code"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return TestBook(tmp_path_factory.mktemp("code"), FILES, MYST + SETTINGS)


def test_check_gives_the_warning_that_a_build_would(book):
    built, checked = book.html("-l", "de"), book.run("check")
    (line,) = (each for each in built.splitlines() if REFUSED in each)
    assert line in checked.splitlines()
    assert "Erster" in book.page(language="de").select_one(".proof-translated").text


@pytest.mark.tools("chromium")
def test_each_opens_in_the_editor(book):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    server = book.start("proofbook", "serve", "-l", "de", "--port", "0")
    try:
        address = next(found for line in server.stdout if (found := re.search(r"http:\S+", line)))
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            with page.expect_response("**/_proofbook/editor", timeout=60_000):
                page.goto(address[0])
            field, editor = page.locator("#proofbook-translation"), page.locator(".pbe-editor")

            def edit(selector, text):
                page.keyboard.press("Escape")
                page.locator(selector).first.click(modifiers=["Alt"])
                expect(field).to_have_value(text)

            edit(f'[data-passage="{Message("Some words").passage}"]', "Ein {{ Wort }}")
            expect(editor).to_contain_text(REFUSED)
            field.fill("Ein paar Wörter")
            expect(editor).not_to_contain_text(REFUSED)
            edit(".proof-translated [data-passage]", "Erster")
            edit("img[src*=door]", "die Tür")
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate(timeout=30)
