"""Three installed browsers, with the same few commands. `reader.Tab` is what a test uses.

Playwright drives only its own builds of Firefox and WebKit, and Debian has no geckodriver.
"""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from offline import offline

HEIGHT = 700
PATIENCE = 60  # seconds, which only a failing test or a very busy machine waits for
PROGRAMS = {
    "chromium": ["chromium"],
    "firefox": ["firefox-esr"],
    "webkit": ["WebKitWebDriver", "Xvfb"],
}
_KEYS = {"Backspace": 3, "Tab": 4, "Enter": 6, "Shift": 8, "Control": 9, "Escape": 0xC}
_KEYS |= {"Space": 0xD, "End": 0x10, "Home": 0x11}
_KEYS |= {"ArrowLeft": 0x12, "ArrowUp": 0x13, "ArrowRight": 0x14, "ArrowDown": 0x15}
#: The address bar's pages cost a third of each new window. Naming any feature replaces
#: Playwright's own list, so the other lines repeat what of that matters here.
_UNUSED = """WebUIOmniboxPopup WebUIOmniboxAimPopup InitialWebUI SpareRendererForSitePerProcess
    PaintHolding MediaRouter OptimizationHints HttpsUpgrades LensOverlay Translate
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose"""


def needs(name):
    return pytest.mark.tools(*PROGRAMS[name])


def launch_chromium(playwright):
    """Whatever it asks of another host ends at a closed port."""
    flags = ["--disable-gpu", "--disable-software-rasterizer"]
    flags += [f"--disable-features={','.join(_UNUSED.split())}"]
    flags += [f"--proxy-server={offline()['http_proxy']}"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


class Chromium:
    def __init__(self, browser):
        self._browser, self._page = browser, None

    def start(self, width):
        size = {"width": width, "height": HEIGHT}
        self._page = self._browser.new_context(viewport=size).new_page()
        self._page.set_default_timeout(PATIENCE * 1000)

    def finish(self):
        self._page.context.close()

    def go(self, url):
        self._page.goto(url)

    def run(self, body):
        return self._page.evaluate(f"() => {{ {body} }}")

    def press(self, keys):
        self._page.keyboard.press(keys)

    def point(self, x, y, click):
        (self._page.mouse.click if click else self._page.mouse.move)(x, y)

    def picture(self):
        return self._page.screenshot()


class _WebDriver:
    """What the standard's two clients have in common. One window serves every test."""

    def start(self, width):
        self.go("about:blank")
        for _ in range(3):  # the window is wider than the page, by its frame
            outer = self._size()
            inner = self.run("return [innerWidth, innerHeight, devicePixelRatio]")
            if inner[:2] == [width, HEIGHT]:
                return
            more = (width - inner[0]) * inner[2], (HEIGHT - inner[1]) * inner[2]
            self._resize(round(outer["width"] + more[0]), round(outer["height"] + more[1]))
            self._wait_for_another_size(inner[:2])
        raise AssertionError(f"the window is {inner}, and cannot be {width} wide")

    def _wait_for_another_size(self, before):
        """The page learns of it later than the window, and the step would be taken twice."""
        end = time.monotonic() + PATIENCE
        while self.run("return [innerWidth, innerHeight]") == before and time.monotonic() < end:
            time.sleep(0.02)

    def finish(self):
        self.run("try { localStorage.clear(); sessionStorage.clear() } catch {}")

    def press(self, keys):
        names = keys.split("+") if len(keys) > 1 else [keys]
        codes = [chr(0xE000 + _KEYS[name]) if name in _KEYS else name for name in names]
        steps = [{"type": "keyDown", "value": code} for code in codes]
        steps += [{"type": "keyUp", "value": code} for code in reversed(codes)]
        self._act({"type": "key", "id": "keyboard", "actions": steps})

    def point(self, x, y, click):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}]
        steps += [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp") if click]
        self._act({"type": "pointer", "id": "mouse", "actions": steps})


class Firefox(_WebDriver):
    def __init__(self, stack: ExitStack, folder):
        from marionette_driver.marionette import Marionette

        port = urlsplit(offline()["http_proxy"]).port
        prefs = {"network.proxy.type": 1, "network.proxy.allow_bypass": False}
        for scheme in ("http", "ssl"):  # whatever it asks of another host ends at a closed port
            prefs[f"network.proxy.{scheme}"] = "127.0.0.1"
            prefs[f"network.proxy.{scheme}_port"] = port
        prefs |= {"network.proxy.failover_direct": False, "network.dns.disabled": True}
        prefs |= {"layout.css.devPixelsPerPx": "1", "ui.useOverlayScrollbars": 1}
        prefs |= {"gfx.webrender.software": True, "dom.ipc.processPrelaunch.enabled": False}
        prefs |= {"general.smoothScroll": False}
        self._driver = Marionette(
            port=0,
            app="fxdesktop",
            bin=os.path.realpath(shutil.which("firefox-esr")),
            headless=True,
            prefs=prefs,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
        )
        stack.callback(self._driver.cleanup)
        self._driver.start_session()
        with self._driver.using_context("chrome"):  # or it is never as narrow as a phone
            self._driver.execute_script("""
                document.documentElement.style.minWidth = "0";
                document.getElementById("navigator-toolbox").style.contain = "inline-size";
            """)

    def go(self, url):
        self._driver.navigate(url)

    def run(self, body):
        return self._driver.execute_script(body, sandbox=None)

    def picture(self):
        return self._driver.screenshot(format="binary", full=False)

    def _size(self):
        return self._driver.window_rect

    def _resize(self, width, height):
        self._driver.set_window_rect(width=width, height=height)

    def _act(self, source):
        self._driver.actions.perform([source])


class WebKit(_WebDriver):
    def __init__(self, stack: ExitStack, folder):
        from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

        env = {**os.environ, **offline(), "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
        env |= {"DISPLAY": _screen(stack), "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        env |= {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
        env |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        (folder / "gtk-3.0").mkdir()
        narrow = "* { min-width: 0; margin: 0; padding: 0; font-size: 4px; }"
        (folder / "gtk-3.0/gtk.css").write_text(narrow)  # or it is never as narrow as a phone
        # Given the driver's path, Selenium neither looks for one nor reports that it ran.
        log = str(folder / "webkit.log")
        service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=env, log_output=log)
        self._driver = WebKitGTK(WebKitGTKOptions(), service)
        stack.callback(self._driver.quit)
        # With no window manager, the focus is under the pointer, in the middle of the screen.
        self._driver.set_window_position(1400, 800)

    def go(self, url):
        self._driver.get(url)

    def run(self, body):
        return self._driver.execute_script(body)

    def picture(self):
        return self._driver.get_screenshot_as_png()

    def _size(self):
        return self._driver.get_window_rect()

    def _resize(self, width, height):
        self._driver.set_window_rect(width=width, height=height)

    def _act(self, source):
        self._driver.execute("actions", {"actions": [source]})


def is_local(url):
    return url.startswith(("file:", "data:", "blob:", "about:", "http://127.0.0.1:"))


def _screen(stack):
    """WebKitGTK needs one. Xvfb picks a free number, and prints it once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "3000x1800x24", "-nolisten", "tcp"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    stack.enter_context(server)
    stack.callback(server.terminate)
    return f":{server.stdout.readline().strip()}"
