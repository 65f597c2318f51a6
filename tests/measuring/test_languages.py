"""Proofs in C, C++ and shell, and what a failure shows."""

import shutil
from pathlib import Path

import pytest

from proofbook.measuring import Proofs
from proofbook.measuring.commands import programs_of
from proofbook.measuring.protocol import read_lines
from proofbook.measuring.record import dump_record

FORMAT_2 = Path(__file__).with_name("format_2")


def header(*lines, mark="//"):
    return "".join(f"{mark} {line}\n" for line in ("/// script", "[tool.proofbook]", *lines, "///"))


@pytest.mark.parametrize(
    ("command", "programs"),
    [
        ("cc -O2 a.c -o a && ./a", ["cc"]),
        (
            "cd x; LANG=C g++-12 $(pkg-config --libs z) gcc 2>&1 | tee log",
            ["g++-12", "pkg-config", "tee"],
        ),
        ("ccache clang a.c\nfor n in 1 2; do ./a $n; done", ["ccache", "clang"]),
        ("echo 'a; b' $((n+1)) > out", ["echo"]),
    ],
)
def test_the_programs_of_a_command(command, programs):
    assert programs_of(command) == programs


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        ("@measured a = nan", "JSON"),
        ("@measured a = 1e999", "inf"),
        ("@measured a = null", "None"),
        ("@measured a = 1\n@measured a = 2", "already"),
        ("@measured a = 1\n@measured a.b = 2", "already"),
        ("@measured a..b = 1", "empty"),
        ("@measured a 1", "whole line"),
        ("no newline@claim ok = false", "whole line"),
        ("@claim ok = 1", "`true` or `false`"),
        ("@claim other = true", "claims.other"),
    ],
)
def test_a_malformed_line_is_a_failure(printed, words):
    assert words in read_lines(printed.encode(), {"ok"}).problem


def test_lines_give_values_and_claims():
    printed = (
        b'a@measured.org\n@measured x.aten::add = "a = b"\r\n@claim ok = false\n@claim ok=true\n'
    )
    said = read_lines(printed, {"ok"})
    assert (said.output, said.values) == (b"a@measured.org\n", {"x": {"aten::add": "a = b"}})
    assert (said.claims, said.problem) == ({"ok": False}, "")


def test_what_is_known_without_a_run(bench):
    bench.write("input.cpp", "int main() {}")
    bench.write("_helper.c", header('run = "./a"'))
    bench.write("idle.c", header("timed = false"))
    bench.write(
        "far.rs", header('build = "no-such-rustc far.rs"', 'run = "./far"', 'claims.run = "So."')
    )
    proofs = bench.proofs
    assert proofs.names() == ["far", "idle"]
    assert (proofs.state("far"), proofs.unmet_needs("far")) == ("unavailable", ["no-such-rustc"])
    assert [(each.text, each.line) for each in proofs.get("far").claims] == [("So.", 5)]
    [fault] = bench.ensure()
    assert "how it is run" in fault.message


@pytest.mark.tools("c++")
def test_failures_say_where_and_show_stderr(bench):
    commands = 'build = "c++ bad.cpp -o bad"', 'run = "./bad"'
    bench.write("bad.cpp", header(*commands) + "int main() { return absent; }\n")
    claim = header('run = "sh untrue.sh"', 'claims.a = "It holds."', mark="#")
    bench.write(
        "untrue.sh", (claim + "echo why >&2; echo @claim a = false\n").replace("\n", "\r\n")
    )
    bench.write("quits.sh", header('run = "./quits.sh"', mark="#") + "seq 100 >&2; exit 3\n")
    command = "echo the cause | tr a-z A-Z >&2; false"
    child = f"import subprocess\nsubprocess.run({command!r}, shell=True, check=True{{}})"
    bench.write("inherits.py", child.format(""))
    bench.write("captures.py", child.format(", capture_output=True"))
    faults = {fault.path.stem: fault for fault in bench.ensure()}
    assert faults["bad"].line == 6 and "return absent;" in faults["bad"].message
    assert faults["untrue"].line == 4 and faults["untrue"].message.endswith("| why")
    assert "status 3" in faults["quits"].message and faults["quits"].message.count("\n  | ") == 20
    for name in ("inherits", "captures"):
        assert faults[name].message.endswith("| THE CAUSE")
    assert not bench.path("records").exists()


def test_format_2_records_stay_fresh_for_ever(tmp_path):
    proofs = Proofs(FORMAT_2, FORMAT_2 / "proofs", None)
    assert proofs.record("total").machine.toolchain and proofs.record("share").pictures
    for name in proofs.names():
        assert dump_record(proofs.record(name)) == proofs.record_path(name).read_text("utf-8")
    shutil.copytree(FORMAT_2, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "proofs/records/share.json"
    path.write_text(path.read_text("utf-8").replace('"PHN2', '"PHN3'), "utf-8")
    assert Proofs(tmp_path, tmp_path / "proofs", None).state("share") == "damaged"
