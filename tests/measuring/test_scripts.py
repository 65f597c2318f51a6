"""What is known of a script without running it."""

import io
import subprocess
import sys
import zipfile

import pytest

from proofbook.measuring import Claim
from proofbook.measuring.script import mentioned_modules


def header(*lines):
    return "\n".join(f"# {line}" for line in ("/// script", "[tool.proofbook]", *lines, "///"))


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("x = 1\ndef f(:\n", 2, "syntax error"),
        ("x = 1\0", 1, "syntax error"),
        ('x = 1\nassert x, f"{x} is one"', 2, "plain string literal"),
        ("assert 1, 2", 1, "plain string literal"),
        ('assert 1, " "', 1, "is empty"),
        ('assert 1, "a\\x1b"', 1, "control character"),
        ('assert (0, "never fails")', 1, "always true"),
        (header("timout = 3"), 3, "did you mean 'timeout'"),
        (header("timed = false", "timeout = 0"), 4, "above zero"),
        (header("timeout = true"), 3, "above zero"),
        (header("timeout = nan"), 3, "above zero"),
        (header('timed = "no"'), 3, "true or false"),
        (header('needs = "cuda"'), 3, "a list"),
        (header("timed = false", "timeout = = 3"), 4, "not TOML"),
        (header('inputs = ["../../traces"]'), 3, "outside the book"),
        (header('inputs = ["/data.csv"]'), 3, "outside the book"),
        (header('inputs = ["absent.csv"]'), 3, "not found"),
        ("# /// script\n# [tool.proofbook]\nx = 1", 1, "not closed"),
        ("# /// script\n# timeout = 3\n# ///", 1, "[tool.proofbook]"),
        ("# [tool.proofbook]\n# timeout = 3", 1, "/// script"),
    ],
)
def test_a_fault_is_placed_and_nothing_runs(bench, source, line, words):
    path = bench.write("one.py", source)
    [fault] = bench.proofs.faults()
    assert (fault.path, fault.line) == (path, line)
    assert words in fault.message and "proof one" in fault.message
    assert bench.ensure() == [fault]
    assert not bench.path("records").exists()


@pytest.mark.parametrize("line", [1, 3])
def test_a_script_that_is_not_utf_8(bench, line):
    bench.write("one.py", "").write_bytes(b"x = 1\n" * (line - 1) + b"print('caf\xe9')\n")
    [fault] = bench.ensure()
    assert fault.line == line and "proof one" in fault.message


def test_claims_and_options_do_not_depend_on_how_the_file_was_saved(bench):
    source = header('needs = ["linux"]', "timeout = 2.5") + '\nassert 1\nassert 2, "二 " "is"'
    bench.write("one.py", "\ufeff" + source.replace("\n", "\r\n"))
    proof = bench.proofs.get("one")
    assert (proof.source, proof.faults) == (source, [])
    assert (proof.claims, proof.needs, proof.timeout) == ([Claim("二 is", 7)], ["linux"], 2.5)


def test_helpers_are_no_proofs(bench):
    for name in ("b.py", "part/a.py", "_helper.py", "_package/inner.py", ".hidden.py"):
        bench.write(name, "")
    assert bench.proofs.names() == ["a", "b"]
    assert bench.proofs.get("../conf") is None


@pytest.mark.parametrize("twin", ["part/one.py", "part/ONE.py"])
def test_a_second_proof_of_one_name_hides_the_record(bench, twin):
    bench.measured("print(1)")
    bench.write(twin, "print(2)")
    [fault] = bench.ensure()
    assert "same name" in fault.message
    assert bench.proofs.record("one") is None


def test_a_name_that_no_page_could_quote(bench):
    bench.write("v1.2.py", "")
    assert "rename the file" in bench.ensure()[0].message


def test_links_that_lead_outside_the_book(bench):
    outside = bench.traces / "outside.py"
    outside.write_text("print('private')", encoding="utf-8")
    bench.path("linked.py").symlink_to(outside)
    bench.path("data.txt").symlink_to(outside)
    bench.write("one.py", "", inputs=["data.txt"])
    assert ["outside the book" in fault.message for fault in bench.ensure()] == [True, True]
    assert bench.proofs.get("linked").source == ""


def test_the_bundle_runs_by_itself_and_is_reproducible(bench, tmp_path):
    bench.write("_helper.py", "N = 4\n")
    bench.write("_unused.py", "")
    data = bench.write("../data/n.txt", "5\n")
    bench.write("plain.py", "")
    source = "import _helper\nprint(_helper.N * int(open('../data/n.txt').read()))"
    assert bench.measured(source, inputs=["../data"]).output == "20\n"
    assert bench.proofs.bundle("plain") is None
    bundle = bench.proofs.bundle("one")
    data.write_bytes(b"5\r\n")
    assert bench.proofs.bundle("one") == bundle
    archive = zipfile.ZipFile(io.BytesIO(bundle))
    assert archive.namelist() == ["one/data/n.txt", "one/proofs/_helper.py", "one/proofs/one.py"]
    archive.extractall(tmp_path)
    printed = subprocess.check_output([sys.executable, "one.py"], cwd=tmp_path / "one/proofs")
    assert printed.strip() == b"20"


def test_a_package_that_is_read_or_imported_by_a_child_is_a_dependency():
    source = b'importlib.util.find_spec("torch")\nCHILD = "import timeit, numpy as np"\n'
    assert mentioned_modules(source) == {"torch", "timeit", "numpy"}
