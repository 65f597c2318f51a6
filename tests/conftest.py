import os
import shutil
import signal
import subprocess
from functools import cache

import pytest

FONTS = {
    "cjk-fonts": b"Noto Sans CJK",
    "noto-fonts": b"Noto Naskh Arabic",
    "emoji-font": b"Noto Color Emoji",
}


@cache
def has_tool(name):
    if name in FONTS:
        fonts = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":", "family"])
        return FONTS[name] in (fonts or b"")
    if name == "epubcheck":  # Debian's is a jar that is not executable
        return bool(shutil.which(name, os.F_OK) and shutil.which("java"))
    return bool(shutil.which(name))


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "tools(*names): needs programs that `make tools` installs")
    config.addinivalue_line("markers", "slow: needs torch, or is too slow for `make test-quick`")


def pytest_runtest_setup(item):
    missing = [name for mark in item.iter_markers("tools") for name in mark.args]
    if missing := [name for name in missing if not has_tool(name)]:
        pytest.skip(f"needs {', '.join(missing)}; run `make tools`")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr[-1]}"
    return report
