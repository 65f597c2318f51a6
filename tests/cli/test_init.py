"""What a new book is given to be published with."""

import os
import shutil
import subprocess

import pytest
from books import ROOT, TestBook
from packaging.requirements import Requirement

from proofbook.cli.origin import requirements

GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "address", "is_complete"),
    [
        ({}, "file:///FILL-IN-WHERE-PROOFBOOK-IS", False),
        ({"url": "file:///a%20b", "dir_info": {}}, "file:///a%20b", False),
        ({"url": "https://example.org/p", **GIT}, "git+https://example.org/p@abc", True),
        ({"url": "https://me:pw@example.org/p", **GIT}, "git+https://example.org/p@abc", False),
        ({"url": "ssh://git@example.org/p", **GIT}, "git+ssh://git@example.org/p@abc", False),
        (
            {"url": "https://example.org/p.whl", "archive_info": {"hashes": {"sha256": "f"}}},
            "https://example.org/p.whl#sha256=f",
            True,
        ),
    ],
)
def test_proofbook_is_never_required_by_its_name_alone(origin, address, is_complete):
    text, says_complete = requirements(origin)
    (line,) = (line for line in text.splitlines() if not line.startswith("#"))
    assert Requirement(line).url == address
    assert says_complete == is_complete == ("FILL IN" not in text)


def test_a_repositorys_own_files_are_kept(tmp_path):
    book = TestBook(tmp_path, {"new/Makefile": "mine"})
    assert "Makefile exists already" in book.run("init", "new")
    assert book.read("new/Makefile") == "mine"
    assert "source/conf.py" in book.read("new/.readthedocs.yaml")
    assert "deploy-pages" in book.read("new/.github/workflows/book.yml")
    assert "proofbook @ " in book.read("new/requirements.txt")


def test_homebrew_gets_the_listed_fonts_though_one_cask_fails(tmp_path):
    book = TestBook(tmp_path, {"brew": '#!/bin/sh\necho "brew $*"\n[ "$3" != font-dejavu ]\n'})
    (tmp_path / "brew").chmod(0o755)
    for name in ("sh", "dirname"):
        os.symlink(shutil.which(name), tmp_path / name)
    command = ["sh", ROOT / "scripts/install-tools.sh"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    casks = [line.split()[-1] for line in done.stdout.splitlines() if "--cask" in line]
    assert casks == book.run("tools").partition("--cask")[2].split()
    assert "font-freefont" in casks and "chromium" not in casks
    assert done.returncode == 1 and "did not install: font-dejavu\n" in done.stderr
