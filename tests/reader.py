"""A page as a reader has it, the same in every browser. The fixture `read` opens one."""

import json
import shutil
import time
from functools import lru_cache
from importlib.resources import files

from baseline import AGEING_SCRIPT, aged_css
from browsers import PATIENCE

#: Kept in the window's name, which outlasts the page.
_WATCH = """addEventListener("error", ({ message, target }) => {
  if (message?.startsWith("ResizeObserver")) return;
  name += `${message ?? `cannot load ${target.src ?? target.href}`}\\n`;
}, true);
addEventListener("unhandledrejection", ({ reason }) => (name += `${reason}\\n`));
addEventListener("securitypolicyviolation", ({ blockedURI }) => (name += `asked ${blockedURI}\\n`));
"""
_HERE_ONLY = "default-src 'self' file: data: blob: 'unsafe-inline' 'unsafe-eval'"
_HELPERS = """const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const box = (selector) => $(selector).getBoundingClientRect();
const style = (selector, name) => getComputedStyle($(selector)).getPropertyValue(name);
const shown = (selector) => $$(selector).some((each) => each.checkVisibility?.() ?? each.getClientRects().length > 0);
const focused = (selector) => Boolean(document.activeElement.closest(selector));
"""  # noqa: E501
#: A font that comes late moves the text.
_LOADED = "document.readyState === 'complete' && document.fonts.status === 'loaded'"
_aged_css = lru_cache(aged_css)


def prepare(site, copy, scripts, old):
    """A copy whose pages note their own errors, and may run no script or lack what is new."""
    shutil.copytree(site, copy)
    head = f'<meta http-equiv="Content-Security-Policy" content="{_HERE_ONLY}">'
    head += f"<script>{_WATCH}{AGEING_SCRIPT * old}</script>"
    for path in copy.rglob("*.html"):
        text = path.read_text("utf-8")
        if not scripts:  # turned off in the browser, they would stop the test's own
            text = text.replace("<script", '<script type="text/plain"').replace("noscript>", "div>")
        before, charset, after = text.partition("<meta charset")
        path.write_text(before + charset + after.replace(">", f">{head}", 1), "utf-8")
    for path in copy.rglob("proofbook/*.css") if old else ():
        path.write_text(_aged_css(path.read_text("utf-8")), "utf-8")


class Tab:
    """An expression is JavaScript, and may use $, $$, box, style, shown and focused."""

    def __init__(self, browser, root):
        self._browser, self._root = browser, root

    def go(self, address):
        self._browser.go(f"{self._root}/{address}")

    def value(self, expression):
        return self._browser.run(f"{_HELPERS} return ({expression});")

    def do(self, statements):
        self._browser.run(f"{_HELPERS} {statements};")

    def until(self, expression):
        """Waits for it to be true, also on a page that is still to come, and gives its value."""
        end, last = time.monotonic() + PATIENCE, None
        while time.monotonic() < end:
            try:
                if last := self.value(f"{_LOADED} && ({expression})"):
                    return last
            except Exception as error:  # each client has its own, for a page that went away
                last = error
            time.sleep(0.05)
        raise AssertionError(f"{expression} stayed {last!r} at {self.value('location.href')}")

    def at(self, end):
        """Waits for the page whose path, query and fragment end so."""
        self.until(f"decodeURI(location.href).endsWith({json.dumps(end)})")

    def hover(self, selector):
        self._browser.point(*self._middle(selector), click=False)

    def click(self, selector):
        """With the pointer, on the first that matches, once nothing covers it."""
        self.click_at(*self._middle(selector))

    def click_at(self, x, y):
        self._browser.point(x, y, click=True)

    def press(self, *keys):
        """Such as "Tab", "Shift+Tab" or "a"."""
        for key in keys:
            self._browser.press(key)

    def type(self, text):
        self.press(*text)

    def back(self):
        self._leave("history.back()")

    def reload(self):
        self._leave("location.reload()")

    def picture(self, path):
        path.write_bytes(self._browser.picture())

    def violations(self):
        """What axe-core finds."""
        self._browser.run((files("axe_playwright_python") / "axe.min.js").read_text("utf-8"))
        self.do(
            "window.axe.run({ preload: false }).then((all) => (window.axed = [all.violations]))"
        )
        [found] = self.until("window.axed")
        return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]

    def errors(self):
        """What the pages threw, lacked or asked of another host, since this was last called.

        From files, a browser tells no more of an exception than "Script error."; try `served`.
        """
        return self._browser.run("const all = window.name; window.name = ''; return all")

    def _leave(self, statement):
        self.do(f"window.left = location.href; setTimeout(() => {statement})")
        self.until("window.left !== location.href")

    def _middle(self, selector):
        """Once it has stopped moving."""
        last = None
        while (point := self._middle_now(selector)) != last:
            last = point
            self.do("window.drawn = false; requestAnimationFrame(() => (window.drawn = true))")
            self.until("window.drawn !== false")
        return point

    def _middle_now(self, selector):
        return self.until(f"""(() => {{
            const element = $({json.dumps(selector)});
            const middle = () => {{
                const {{ x, y, width, height }} = element.getClientRects()[0];
                const point = [(Math.max(x, 0) + Math.min(x + width, innerWidth)) / 2, y + height / 2];
                return element.contains(document.elementFromPoint(...point)) && point;
            }};
            return middle() || (element.scrollIntoView({{ block: "center" }}), middle());
        }})()""")  # noqa: E501
