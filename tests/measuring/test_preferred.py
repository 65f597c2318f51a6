"""A preferred build is tried first, against indexes on this machine."""

import os
import subprocess
import sys
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from books import ROOT, TestBook

from proofbook.measuring.installing import PREFERRED
from proofbook.measuring.pins import read_pins, unmet_pins


def wheel(folder, name, version, requires=""):
    folder.mkdir(parents=True)
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{info}/METADATA", metadata)
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/RECORD", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("index", "on_disk", "version"),
    [("small", False, "1.0+cpu"), ("gone", False, "1.0"), ("small", True, "1.0+cpu")],
)
def test_the_preferred_build_or_else_the_usual(tmp_path, index, on_disk, version):
    wheel(tmp_path / "small/heavy", "heavy", "1.0+cpu", "Requires-Dist: light\n")
    wheel(tmp_path / "small/light", "light", "9.0")
    wheel(tmp_path / "usual/heavy", "heavy", "1.0", "Requires-Dist: light\n")
    wheel(tmp_path / "usual/light", "light", "1.0")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=tmp_path)

        def log_request(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        preferred = f"# The usual one is huge.\n--index-url {site}/{index}\nheavy==1.0+cpu\n"
        files = {"proofs/requirements.txt": "heavy==1.0\n", f"proofs/{PREFERRED}": preferred}
        book = TestBook(tmp_path / "book", files, 'proofbook_python = "../env/bin/python"')
        environment = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_CACHE_DIR": "1",
            "PIP_INDEX_URL": f"{site}/usual",
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_FIND_LINKS": str(tmp_path / "small/heavy") if on_disk else "",
        }
        try:
            said = book.run("install", env=environment)
            assert "are met" in book.run("install", env=environment)
        finally:
            server.shutdown()
    installed = {path.stem for path in tmp_path.glob("env/lib/*/site-packages/*.dist-info")}
    assert {f"heavy-{version}", "light-1.0"} <= installed
    assert "The usual one is huge." in said
    assert ("fetches the usual build" in said) == (index == "gone")
    assert any(path.startswith(f"/{index}") for path in asked) != on_disk


def test_this_books_preferred_builds_meet_its_pins():
    preferred = read_pins(ROOT / "proofs" / PREFERRED)
    versions = {pin.package: pin.text.partition("==")[2].split()[0] for pin in preferred}
    pins = [pin for pin in read_pins(ROOT / "proofs/requirements.txt") if pin.package in versions]
    assert pins and unmet_pins(pins, versions, "3.11.0") == []
