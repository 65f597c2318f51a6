"""What runs a proof again, and what does not."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from proofbook.measuring import Proofs, State
from proofbook.measuring.record import dump_record, load_record

FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture
def book(bench, package):
    package("1.0+cpu")
    bench.write("requirements.txt", "fake-lib==1.0\nunused==2\n")
    bench.write("_helper.py", "from _package import inner\nimport fakelib\n")
    bench.write("_package/__init__.py", "")
    bench.write("_package/inner.py", "from . import deep\n")
    for name in ("_package/deep.py", "_late.py", "_unused.py", "data/a.csv"):
        bench.write(name, "1\n")
    source = "import _helper\n__import__('_la' + 'te')\nmeasured = {'n': 12}\n"
    bench.measured(source + bench.trace("runs"), inputs=["data/*.csv"])
    return bench


def append(path, text):
    with path.open("a", encoding="utf-8") as stream:
        stream.write(text)


def test_what_runs_nothing(book, package):
    append(book.path("_unused.py"), "2\n")
    book.write("data/notes.txt", "")
    book.write("requirements.txt", "# Pins\nunused==3\n-r more.txt\n")
    book.write("more.txt", "Fake_Lib == 1.0 \\\n  --hash=sha256:00  # the same pin\n")
    package("9.0")
    for path in book.root.rglob("*.*"):
        mark = b"" if path.suffix == ".csv" else b"\xef\xbb\xbf"
        path.write_bytes(mark + path.read_bytes().replace(b"\n", b"\r\n"))
        os.utime(path, (0, 0))
    book.root = book.root.rename(book.root.with_name("moved"))
    assert book.proofs.state("one") == "fresh"
    assert book.ensure() == []
    assert len(book.traced("runs")) == 1


def test_what_runs_it_once(book):
    edits = ["one.py", "_helper.py", "_package/deep.py", "_late.py", "data/a.csv", "data/new.csv"]
    for runs, name in enumerate([*edits, "requirements.txt"], 2):
        append(book.path(name), "fake-lib<5\n" if name == "requirements.txt" else "2\n")
        assert (book.proofs.state("one"), book.proofs.record("one")) == ("stale", None), name
        assert book.ensure() == book.ensure() == []
        assert len(book.traced("runs")) == runs


def test_the_books_own_library_is_in_the_fingerprint(bench, monkeypatch):
    library = bench.write("../src/mylib.py", "N = 1\n")
    monkeypatch.chdir(bench.root)
    monkeypatch.setenv("PYTHONPATH", "src")
    bench.measured("import mylib")
    append(library, "N = 2\n")
    assert bench.proofs.state("one") == "stale"
    assert not list(bench.root.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:99], "cut short"),
        (lambda text: f"<<<<<<< ours\n{text}=======\n{text}>>>>>>> theirs\n", "conflict markers"),
        (lambda text: text.replace('"n": 12', '"n": 13'), "edited by hand"),
        (lambda text: "[]", "edited by hand"),
    ],
)
def test_a_damaged_record_is_never_shown_and_is_made_again(bench, damage, words):
    bench.measured("measured = {'n': 12}")
    path = bench.path("records/one.json")
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    assert (bench.proofs.state("one"), bench.proofs.record("one")) == ("damaged", None)
    assert words in bench.proofs.record_faults()[0].message
    said = []
    assert bench.proofs.ensure(said.append) == []
    assert words in said[0]
    assert bench.proofs.record("one").values == {"n": 12}


def test_a_newer_record_is_left_alone(bench):
    bench.write("one.py", "")
    path = bench.write("records/one.json", '{"format": 3}')
    [fault] = bench.ensure()
    assert fault.path == path and "upgrade proofbook" in fault.message
    assert path.read_bytes() == b'{"format": 3}'


def test_a_record_without_its_script(bench):
    bench.measured("")
    bench.path("one.py").rename(bench.path("two.py"))
    [fault] = bench.proofs.record_faults()
    assert fault.warning and fault.path.name == "one.json"
    shutil.copy(fault.path, bench.path("records/two.json"))
    assert bench.proofs.state("two") == "damaged"


def test_needs_that_are_not_met(bench, monkeypatch, tmp_path):
    program = tmp_path / "nvidia-smi"
    program.write_text("#!/bin/sh\necho Test Card\n", encoding="utf-8")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert bench.measured("", needs=["cuda"]).machine.gpu == "Test Card"
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert bench.proofs.state("one") == "fresh"
    old = bench.path("records/one.json").read_bytes()
    append(bench.path("one.py"), "1 / 0\n")
    assert bench.ensure() == []
    assert (bench.proofs.state("one"), bench.proofs.record("one")) == (State("unavailable"), None)
    assert bench.path("records/one.json").read_bytes() == old


def test_a_format_1_record_stays_fresh_for_ever():
    """Never measure this fixture again: it stands for the records in other people's books."""
    record = Proofs(FORMAT_1, FORMAT_1 / "proofs", None).record("total")
    assert (record.output, record.values) == ("总计 6\n", {"total": 6, "parts": [1, 2, 3]})
    assert record.claims == ["The parts add up to six."]
    data = (FORMAT_1 / "proofs/records/total.json").read_bytes()
    assert json.loads(data)["format"] == 1
    assert load_record("total", dump_record(record).encode()) == record


def test_deciding_on_freshness_imports_nothing_heavy(book):
    then = "print(*sys.modules)"
    loaded = book.builder(then, stdout=subprocess.PIPE, text=True).communicate()[0].split()
    assert "proofbook.measuring.folder" in loaded
    assert not {"sphinx", "psutil", "packaging", "subprocess", "tomllib"} & set(loaded)
