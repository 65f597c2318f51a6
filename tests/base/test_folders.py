import errno
import os
import sys

import pytest

from proofbook.base import folders
from proofbook.base.files import mirror, write_atomically

OLD, NEW = {"same": "1", "deep/page": "old", "gone": ""}, {"same": "1", "deep/page": "new"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.fixture
def places(tmp_path):
    mirror(tmp_path / "stage", NEW)
    mirror(tmp_path / "html/en", OLD)
    return tmp_path / "stage", tmp_path / "html/en", tmp_path


@pytest.mark.parametrize("exchanges", [True, False])
def test_the_copy_shares_no_file_with_its_source(places, monkeypatch, exchanges):
    stage, site, scratch = places
    if not exchanges:
        monkeypatch.setattr(folders, "_exchange", lambda one, other: False)
    elif sys.platform == "linux":
        monkeypatch.setattr(folders, "_move_aside", None)
    folders.replace_folder(*places)
    for name in NEW:
        (stage / name).write_bytes(b"")
    assert contents(site) == NEW
    assert not site.is_symlink() and not folders.leftovers(site.parent, scratch)


@pytest.mark.parametrize("renames", [1, 2])
def test_a_kill_between_two_renames_is_made_good(places, renames):
    stage, site, scratch = places
    site.rename(scratch / ".en.proofbook-old")
    stage.rename(site if renames == 2 else scratch / ".en.proofbook-new")
    folders.recover(site.parent, scratch)
    assert contents(site) == (NEW if renames == 2 else OLD)
    assert not folders.leftovers(site.parent, scratch)


def test_a_site_on_another_file_system(places, monkeypatch):
    _stage, site, scratch = places
    rename, exchange = os.rename, folders._exchange

    def within_one_folder(one, other):
        if one.parent != other.parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(one, other)

    monkeypatch.setattr(os, "rename", within_one_folder)
    monkeypatch.setattr(folders, "_exchange", lambda a, b: a.parent == b.parent and exchange(a, b))
    folders.replace_folder(*places)
    assert contents(site) == NEW and not folders.leftovers(site.parent, scratch)


def test_a_full_disk_names_the_file_and_leaves_it(places, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    _stage, site, scratch = places
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="en/same'"):
        write_atomically(site / "same", "2", durable=True, scratch=scratch)
    assert contents(site) == OLD
