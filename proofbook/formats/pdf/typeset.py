"""From Sphinx's LaTeX folder to the finished PDF, in as few passes as will do."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired
from typing import Any

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import digest, file_digest, remove, state_of, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats.pdf import recovery
from proofbook.formats.pdf.log import Log

#: In the LaTeX folder: the engine, whether the design is ours, the documents, and whether
#: another design is to be set in spite of errors.
MANIFEST = "proofbook.json"
_CARRIED = (".aux", ".toc", ".lof", ".lot", ".out")  # what one pass leaves for the next
_MOST_PASSES = 6
_PATIENCE = 60  # seconds
_LAST_WORDS = 5
_OPTIONS = ("-interaction=nonstopmode", "-no-shell-escape")
_SETTINGS = {
    "max_print_line": "10000",  # TeX would wrap its log at 79 columns
    "FORCE_SOURCE_DATE": "1",  # and ignore SOURCE_DATE_EPOCH in \today
    # No absolute path, parent folder or hidden file, also for what latexmk starts.
    "openin_any": "p",
    "openout_any": "p",
    "shell_escape": "f",
}


def typeset(book: Book, language: Language, latex_folder: Path, output: Path) -> list[Fault]:
    manifest = json.loads((latex_folder / MANIFEST).read_bytes())
    if not manifest["documents"]:
        return [Fault(book.conf_dir / "conf.py", 0, "latex_documents names no document")]
    work, kept = latex_folder.with_name("typesetting"), latex_folder.with_name("typeset")
    document = kept / manifest["documents"][0]
    inputs = digest(_digest_of(latex_folder), *map(file_digest, book.tex_files))
    pdf, name = document.with_suffix(".pdf"), f"typeset {language.folder}"
    if (typeset_from := book.cache.get(name, state_of(kept))) != inputs:
        if typeset_from is None:
            remove(kept)
        try:
            _run(book, language, manifest, latex_folder, work / document.name, kept)
        except BookError as error:
            return list(error.faults)
        # A driver that could not write its last bytes does not always say so.
        if b"%%EOF" not in (work / pdf.name).read_bytes()[-32:]:
            return [Fault(output, 0, "TeX could not write the whole PDF; is the disk full?")]
        remove(kept)
        work.rename(kept)
        book.cache.put(name, state_of(kept), inputs)
    write_atomically(output, pdf.read_bytes(), scratch=book.scratch)
    log = Log(book, language, document)
    passed = _advised(log.errors(), manifest["engine"], "TeX went on, and text may be missing; ")
    excused = (replace(each, warning=True, excused=True) for each in passed)
    return [*excused, *recovery.warnings(book, document), *log.warnings()]


def _advised(faults: list[Fault], engine: str, outcome: str = "") -> list[Fault]:
    advice = f'{outcome}without latex_engine = "{engine}", proofbook would choose the fonts'
    return [
        replace(each, message=f"{each.message}\n  {advice} and name the page") for each in faults
    ]


def _run(
    book: Book,
    language: Language,
    manifest: dict[str, Any],
    latex_folder: Path,
    document: Path,
    kept: Path,
) -> None:
    work, engine = document.parent, manifest["engine"]
    remove(work)
    shutil.copytree(latex_folder, work)
    # TeX cannot allow single files, so an author who names one outside has chosen to allow all.
    # LuaTeX's font loader opens its own data by absolute paths.
    settings = {"openin_any": "a"} if book.tex_files or engine == "lualatex" else {}

    def run(*command: str) -> None:
        status, said = _execute(command, work, **settings)
        if faults := Log(book, language, document).errors():
            if refused := re.search(r"Not reading from (.+) \(openin_any", said):
                advice = f"TeX may not read {refused[1]}; list the file in latex_additional_files"
                faults[0] = replace(faults[0], message=f"{faults[0].message}\n  {advice}")
            raise BookError(*faults)
        if status:
            said = "\n  ".join(said.strip().splitlines()[-4:])
            raise BookError(Fault(document, 0, f"{command[0]} failed:\n  {said}"))

    if not manifest["designed"]:  # the author's choice, for which Sphinx wrote a latexmkrc
        if not shutil.which("latexmk"):
            raise BookError(Fault(document, 0, f"{engine} needs latexmk (Debian's name too)"))
        is_japanese = engine in {"platex", "uplatex"}
        mode = ["-r", "latexmkjarc", "-pdfdvi"] if is_japanese else ["-pdf"]
        is_forced = manifest.get("forced", False)
        try:
            run("latexmk", *mode, *["-f"] * is_forced, "-dvi-", "-ps-", *_OPTIONS, document.name)
        except BookError as error:
            has_file = document.with_suffix(".pdf").is_file()
            if not (is_forced and has_file and Log(book, language, document).errors()):
                raise BookError(*_advised(list(error.faults), engine)) from None
        return
    # With the last build's page numbers, an edit that moves none takes one pass.
    if kept.is_dir() and _preamble(kept / document.name) == _preamble(document):
        for path in kept.iterdir():
            if path.suffix in _CARRIED:
                shutil.copy(path, work)
    mender = recovery.Recovery(document)

    def run_to_the_end(*command: str) -> None:
        while True:
            try:
                return run(*command)
            except BookError:
                if not mender.mend(Log(book, language, document).failures()):
                    raise
            for path in work.iterdir():  # which may be cut short, or hold what failed
                if path.suffix in _CARRIED:
                    path.unlink()

    command = engine, *["-no-pdf"] * (engine == "xelatex"), "-no-mktex=tfm", *_OPTIONS
    for _pass in range(_MOST_PASSES):
        before = _carried(work)
        runs = mender.runs
        # The first pass is never the last, so LuaTeX need not pack its images.
        run_to_the_end(
            *command, *["-draftmode"] * (engine == "lualatex" and not before), document.name
        )
        before = before if runs == mender.runs else []
        is_padded = b"Temporary extra page" in document.with_suffix(".log").read_bytes()
        if _carried(work) == before and not is_padded:
            break
    else:
        raise BookError(Fault(document, 0, f"page numbers still move after {_MOST_PASSES} passes"))
    if engine != "xelatex":
        return
    # Level 9 takes twice as long as 6, for a file that is hardly smaller.
    run("xdvipdfmx", "-q", "-E", "-z", "6", document.with_suffix(".xdv").name)
    document.with_suffix(".xdv").unlink()


def _execute(command: tuple[str, ...], folder: Path, **settings: str) -> tuple[int, str]:
    """Its exit status, and what it said."""
    env = os.environ | _SETTINGS | settings
    env.pop("TEXMFOUTPUT", None)  # below which any path is allowed
    with Popen(command, cwd=folder, env=env, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT) as process:
        try:
            said = _wait_for(process, folder)
        finally:
            process.kill()
    return process.returncode, said.decode("utf-8", "replace")


def _wait_for(process: Popen[bytes], folder: Path) -> bytes:
    """A long book may take any time, but a run that writes nothing more is in an endless loop."""
    written = -1
    while True:
        try:
            return process.communicate(timeout=_PATIENCE)[0]
        except TimeoutExpired:
            before, written = written, sum(path.stat().st_size for path in folder.iterdir())
            if written == before:
                process.send_signal(signal.SIGINT)  # TeX then finishes its log, with its line
                with suppress(TimeoutExpired):
                    process.communicate(timeout=_LAST_WORDS)
                return f"it wrote nothing for {_PATIENCE} s, and was stopped".encode()


def _carried(folder: Path) -> list[bytes]:
    contents = (path.read_bytes() for path in sorted(folder.iterdir()) if path.suffix in _CARRIED)
    # The count of pages changes once the contents are in, but is printed nowhere.
    # When a package does need it, LaTeX adds a temporary page, and that asks for another pass.
    return [re.sub(rb"\\gdef ?\\@abspage@last.*", b"", content) for content in contents]


def _preamble(document: Path) -> bytes:
    """Another preamble may not know the commands in the files that this one wrote."""
    return document.read_bytes().partition(rb"\title{")[0] if document.is_file() else b""


def _digest_of(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    names = (f"{path.relative_to(folder)}:{file_digest(path)}" for path in files)
    return digest(os.environ.get("SOURCE_DATE_EPOCH", ""), *names)
