"""Under `serve` the review pages are true while a fault stops the build."""

import re
import shutil
import signal

import pytest
from books import TestBook

PO = "locale/de/LC_MESSAGES/index.po"


@pytest.mark.tools("chromium")
def test_the_review_pages_of_a_failed_build(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    book = TestBook(tmp_path, {"source/index.md": "# Bread\n\nUse `rye`.\n"})
    book.translate("index", {"Bread": "Brot", "Use `rye`.": "Nimm `rye`."}, "de")
    server = book.start("proofbook", "serve", "-l", "de", "--port", "0")

    def site():
        return {p: p.read_bytes() for p in (tmp_path / "build/html").rglob("*") if p.is_file()}

    try:
        address = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            expect.set_options(timeout=60_000)
            page.goto(f"{address}_review/index.html")
            good, faulty = site(), page.locator("tfoot td.faulty")
            book.edit(PO, "Nimm `rye`.", "Nimm <b>es.")
            expect(faulty).to_have_text("1")
            expect(page.locator("tbody tr").first).to_contain_text("33%")
            assert site() == good

            page.goto(address)
            page.hover("main p[data-passage]")
            page.click(".source-handle")
            page.click(".suggest-fix")
            expect(page.locator("textarea")).to_have_value("Nimm <b>es.")

            page.goto(f"{address}_review/pages/index.html")
            book.edit(PO, '"Nimm <b>es."', '"Nimm `rye`.')
            expect(page.locator("main > .fault.faulty")).to_contain_text("is missing")
            expect(page.locator(".summary .faulty")).to_contain_text("1")
            book.edit(PO, '"Nimm `rye`.', '"Nimm `rye`!"')
            expect(page.locator("tr.done").last).to_contain_text("Nimm rye!")
    finally:
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=30)[0]
