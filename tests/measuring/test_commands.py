"""`proofbook measure` and `proofbook verify`, and the pins that they watch."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from proofbook.measuring import Proofs

DOCS = Path(__file__).parents[2] / "docs"


def test_measure_replaces_the_records_that_it_is_asked_to(bench):
    for name in ("one", "two"):
        bench.write(f"{name}.py", bench.trace(name) + "print('said')")
    assert bench.command("measure").returncode == 0
    done = bench.command("measure", "proofs/two.py", "two")
    assert done.returncode == 0 and "| said" in done.stdout
    assert (len(bench.traced("one")), len(bench.traced("two"))) == (1, 2)
    done = bench.command("measure", "twoo")
    assert done.returncode == 1 and "did you mean 'two'" in done.stderr


def test_measure_fails_for_a_named_proof_that_cannot_run(bench):
    bench.write("one.py", "", needs=["no-such-program"])
    assert bench.command("measure").returncode == 0
    done = bench.command("measure", "one")
    assert done.returncode == 1 and "lacks no-such-program" in done.stdout


def test_verify_shows_both_numbers_and_keeps_the_records(bench, monkeypatch):
    monkeypatch.setenv("SPEED", "11")
    monkeypatch.setenv("LC_ALL", "C")
    bench.write("far.py", "", needs=["no-such-program"])
    bench.measured("""
        import os
        measured = {"speed": {"实测": int(os.environ["SPEED"])}}
        assert measured, "It ran."
        assert measured["speed"]["实测"] < 50, "It is slow."
    """)
    old = bench.path("records/one.json").read_bytes()
    monkeypatch.setenv("SPEED", "22")
    done = bench.command("verify", "-v")
    assert done.returncode == 0 and re.search(r"speed\.实测 +11 +22", done.stdout)
    assert "1 passed, 0 failed, 1 cannot run on this machine: far" in done.stdout
    monkeypatch.setenv("SPEED", "99")
    done = bench.command("verify", "one")
    assert done.returncode == 1 and re.search(r"speed\.实测 +11 +99", done.stdout)
    assert re.search(r"held +It ran\.\s+FAILED +It is slow\.", done.stdout)
    assert done.stderr.startswith(f"proofs{os.sep}one.py:4: error: proof one")
    assert bench.path("records/one.json").read_bytes() == old


@pytest.mark.parametrize("source", ["import fakelib", "__import__('fake' + 'lib')"])
def test_a_missed_pin_is_recorded_only_when_asked(bench, package, source):
    package("2.0")
    pins = bench.write("requirements.txt", "old==1; python_version < '3'\nfake-lib==1.0\n")
    bench.write("one.py", source)
    bench.write("other.py", "")
    [fault] = bench.ensure()
    assert (fault.path, fault.line) == (pins, 2) and "--ignore-pins" in fault.message
    assert bench.command("verify").returncode == 0
    assert [bench.proofs.state(name) for name in ("one", "other")] == ["missing", "fresh"]
    assert bench.command("measure", "--ignore-pins", "one").returncode == 0
    assert bench.proofs.record("one").machine.packages == {"fake-lib": "2.0"}


def test_a_line_that_is_no_requirement(bench):
    bench.write("requirements.txt", "\n# pins\nnumpy=2\n")
    bench.write("one.py", "")
    assert "not a requirement" in bench.ensure()[0].message


def test_requirements_are_decoded_strictly(bench):
    bench.write("one.py", "")
    bench.path("requirements.txt").write_bytes("# café\nold==1\n".encode("utf-16"))
    assert [(pin.text, pin.line) for pin in bench.proofs.pins] == [("old==1", 2)]
    bench.path("requirements.txt").write_bytes("old==1\n# café\n".encode("latin-1"))
    done = bench.command("measure")
    assert done.returncode == 1 and "requirements.txt:2: error: this is not UTF-8" in done.stderr


@pytest.mark.slow
def test_install_happens_in_the_proofs_interpreter_and_only_for_a_run(bench, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    info = "tinytool-1.0.dist-info"
    with zipfile.ZipFile(bench.path("tinytool-1.0-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("tinytool.py", "def main(): print('tool ran')")
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: tinytool\nVersion: 1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/entry_points.txt", "[console_scripts]\ntinytool = tinytool:main\n")
        wheel.writestr(f"{info}/RECORD", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", ".")
    bench.write("requirements.txt", "tinytool==1.0\n")
    bench.write("one.py", "import os; os.system('tinytool')", needs=["tinytool"])
    proofs = Proofs(bench.root, bench.path(""), str(tmp_path / "env/bin/python"))
    assert proofs.ensure(print) == [] and proofs.state("one") == "unavailable"
    assert proofs.ensure(print, install=True) == []
    assert proofs.record("one").output == "tool ran\n"
    assert proofs.record("one").machine.packages == {"tinytool": "1.0"}

    said = []
    bench.write("two.py", "import tinytool")
    assert proofs.ensure(said.append, install=True) == []
    bench.write("requirements.txt", "tinytool==1.0\nabsent==1\n")
    assert proofs.ensure(said.append, install=True) == []
    assert said == ["[1/1] running two"]
    bench.write("three.py", "")
    assert "pip could not install" in proofs.ensure(print, install=True)[0].message


def test_the_manuals_example(bench):
    manual = (DOCS / "proofs.md").read_text(encoding="utf-8")
    record = bench.measured(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    assert list(record.values) == ["list_us", "set_us"] and len(record.claims) == 1
