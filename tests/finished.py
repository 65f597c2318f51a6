"""Finished PDFs and EPUBs, read by programs that are not ours."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from bs4 import BeautifulSoup

TEX = "xelatex", "pdftotext", "cjk-fonts"


def pdftotext(path, *options):
    return subprocess.check_output(["pdftotext", *options, path, "-"], encoding="utf-8")


def epub_text(path):
    with zipfile.ZipFile(path) as epub:
        pages = [epub.read(name) for name in epub.namelist() if name.endswith(".xhtml")]
    return "\n".join(BeautifulSoup(page.decode(), "html.parser").body.get_text() for page in pages)


def epubcheck(path):
    program = Path(shutil.which("epubcheck", os.F_OK)).resolve()
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar"] if program.suffix == ".jar" else []
    done = subprocess.run(
        [*command, program, "--failonwarnings", path], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
