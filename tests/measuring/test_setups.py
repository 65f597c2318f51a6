"""Saving set-ups, and reading those that strangers send."""

import getpass
import json
import os
import platform
import re
import shutil
from pathlib import Path

import pytest
from books import TestBook

from proofbook.measuring import Proofs
from proofbook.measuring.setups import is_outdated, setups_of, values_on
from proofbook.measuring.setups_file import _seal

FIXTURE = Path(__file__).with_name("setups_1")
RUN = "proofs/setups/torch-2.14.1/speed.json"


@pytest.fixture
def book(tmp_path):
    shutil.copytree(FIXTURE, tmp_path / "book")
    return TestBook(tmp_path / "book")


def proofs_of(book):
    return Proofs(book.root, book.root / "proofs")


def faults_of(book):
    return "\n".join(map(str, setups_of(proofs_of(book)).faults()))


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_format_1_is_read():
    proofs = Proofs(FIXTURE, FIXTURE / "proofs")
    setups = setups_of(proofs)
    states = {n: [setups.state(run) for run in setups.runs(n).values()] for n in proofs.names()}
    assert setups.faults() == [] and setups.names() == ["hurried", "slow_box", "torch-2.14.1"]
    assert states == {
        "brittle": ["partial", "crashed", "passed"],
        "far": ["unavailable", "unavailable"],
        "speed": ["failed", "passed"],
    }
    assert values_on(proofs, "torch-2.14.1", "speed")["us"] == 2.25


@pytest.mark.parametrize(
    ("setup", "name", "said"),
    [
        ("torch-2.14", "speed", "did you mean 'torch-2.14.1'"),
        ("../records", "speed", "the book has hurried, slow_box"),
        ("slow_box", "sped", "did you mean 'speed'"),
        ("hurried", "speed", "verify --save hurried speed"),
        ("slow_box", "far", "could not run"),
    ],
)
def test_a_run_that_is_not_there(setup, name, said):
    with pytest.raises(LookupError, match=said):
        values_on(Proofs(FIXTURE, FIXTURE / "proofs"), setup, name)


def test_saving_keeps_every_failed_claim_and_changes_nothing_else(book):
    before = files_of(book.root / "proofs")
    said = book.run("verify", "--save", "torch-2.14.1", "speed", env={"SPEED": "99"}, ok=False)
    after = files_of(book.root / "proofs")
    assert [path for path in after if after[path] != before.get(path)] == [book.root / RUN]
    run = setups_of(proofs_of(book)).run("torch-2.14.1", "speed")
    assert (run.held, len(run.failed)) == (["It takes time."], 2) and "1 saved" in said
    assert run.values == {"us": 99, "last": "reached"}


def test_a_set_up_says_nothing_of_who_made_it(book):
    book.write(
        {
            "proofs/nosy.py": "import getpass, os, platform\n"
            "measured = {getpass.getuser(): [platform.node(), os.getcwd(), '/mnt' + '/firm/x']}\n"
            "measured['unit'] = 'GB' + '/s/core'\n"
            "print(measured)\nraise OSError(str(measured))\n"
        }
    )
    book.run("verify", "--save", "mine", "nosy", ok=False)
    values = values_on(proofs_of(book), "mine", "nosy")
    assert values == {"<user>": ["<host>", "<book>/proofs", "<path>"], "unit": "GB/s/core"}
    words = re.findall(r"[\w.-]+", book.read("proofs/setups/mine/nosy.json"))
    assert not {getpass.getuser(), platform.node()} & set(words)


@pytest.mark.parametrize("name", ["", "..", "../records", "/a", "a\\b", ".a", "a\n", "Slow_Box"])
def test_a_bad_name_is_refused_before_anything_runs(book, name):
    before = files_of(book.root / "proofs")
    assert "running" not in book.run("verify", "-v", "--save", name, ok=False)
    assert files_of(book.root / "proofs") == before


def test_links_are_neither_read_nor_written_through(book):
    record = book.root / "proofs/records/speed.json"
    before = record.read_bytes()
    (book.root / "proofs/setups/linked").symlink_to("../records")
    (book.root / RUN).unlink()
    (book.root / RUN).symlink_to(record)
    assert faults_of(book).count("may hold no link") == 2
    assert "may hold no link" in book.run("verify", "--save", "linked", ok=False)
    book.run("verify", "--save", "torch-2.14.1", "speed")
    assert record.read_bytes() == before and faults_of(book).count("may hold no link") == 1


@pytest.mark.parametrize("name", ["a.py", "x/a.py", "x/_units.py", "x/a.sh", "x/y/speed.json"])
def test_a_stray_file_is_refused_and_is_no_proof(book, name):
    book.write({f"proofs/setups/{name}": "print(1)", "proofs/setups/slow_box/.DS_Store": ""})
    proofs = proofs_of(book)
    assert proofs.names() == ["brittle", "far", "speed"] and len(proofs.helpers) == 1
    assert faults_of(book).count("error: only `verify --save` writes here") == 1


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("format", 2, "newer format"),
        ("format", True, "`format`"),
        ("name", "brittle", "another proof"),
        ("result", ["passed"], "`result`"),
        ("result", "failed", "contradict"),
        ("held", ["Buy my book."], "a claim that the script does not make"),
        ("held", [["It is fast."]], "`held`"),
        ("values", {"us": float("nan")}, "`values`"),
        ("values", {"us": None}, "`values`"),
        ("values", {"us": 10**1100}, "`values`"),
        ("values", {"us": "\ud800"}, "`values`"),
        ("values", {"us": json.loads("[" * 40 + "]" * 40)}, "`values`"),
        ("values", {"us": "x" * 5_000_000}, "larger than"),
        ("date", "20261225", "`date`"),
        ("helpers", [], "`helpers`"),
        ("output", "", "just the fields"),
        ("cores", "2", "`machine.cores`"),
        ("cpu", "x" * 121, "`machine.cpu`"),
        ("cpu", "a\u202eb", "`machine.cpu`"),
        ("toolchain", "gcc 12", "`machine.toolchain`"),
        ("packages", {"a": 1}, "`machine.packages`"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_wrong_field_is_refused_whatever_its_checksum(book, key, value, said):
    fields = json.loads(book.read(RUN))
    del fields["checksum"]
    (fields["machine"] if key in fields["machine"] else fields)[key] = value
    book.write({RUN: json.dumps(fields | {"checksum": _seal(fields)})})
    assert said in faults_of(book)
    assert "torch-2.14.1" not in setups_of(proofs_of(book)).runs("speed")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("2.25", "2.5", "checksum"),
        ('"us"', '"us": 1, "us"', "same key twice"),
        ("2.25", "[" * 100_000, "not JSON"),
    ],
    ids=["edited", "twice", "deep"],
)
def test_damage(book, old, new, said):
    book.edit(RUN, old, new)
    assert said in faults_of(book)


@pytest.mark.parametrize("file", ["speed.py", "_units.py"])
def test_an_older_script_is_outdated_and_no_fault(book, file):
    book.write({f"proofs/{file}": "SCALE = 2\n"})
    proofs = proofs_of(book)
    if file == "_units.py":  # with a fresh record too
        assert is_outdated(proofs, "slow_box", "speed") and proofs.ensure(print) == []
    assert is_outdated(proofs, "slow_box", "speed") and faults_of(book) == ""
    assert not is_outdated(proofs, "slow_box", "brittle")
    assert values_on(proofs, "torch-2.14.1", "speed")["us"] == 2.25


def test_a_run_whose_proof_is_gone_is_a_warning(book):
    os.unlink(book.root / "proofs/far.py")
    assert faults_of(book).count("warning: no proof has this name") == 2


def test_other_versions_are_not_outdated_and_are_told_once(book, package):
    package("2.0")
    book.write({f"proofs/{name}.py": "import fakelib" for name in ("one", "two")})
    book.write({"proofs/requirements.txt": "fake-lib==1.0\n"})
    said = book.run("verify", "--save", "newer", "--install", "one", "two")
    assert said.count("the pin is") == 1 and "warning: 2 proofs: fake-lib 2.0" in said
    book.write({"proofs/requirements.txt": "fake-lib==3.0\n"})
    setups = setups_of(proofs_of(book))
    run = setups.run("newer", "one")
    assert setups.state(run) == "passed" and run.machine.packages == {"fake-lib": "2.0"}


def test_verify_shows_only_what_failed_and_rounds(book):
    said = book.run("verify", env={"SPEED": "12.3456789"}, ok=False)
    assert re.search(r"us +1\.5 +12\.3\n", said) and "FAILED   It is fast." in said
    assert "brittle" not in said and "running" not in said and "It takes time" not in said
    assert re.search(r"us +1\.5 +1\.5001\n", book.run("verify", "-v", env={"SPEED": "1.500123"}))
