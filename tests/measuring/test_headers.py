"""PEP 723's own keys, and why a record is stale."""

import shutil
import subprocess
from pathlib import Path

import pytest

from proofbook.measuring.advice import header_warnings
from proofbook.measuring.staleness import why_stale


def script(*lines, code="import fakelib\n"):
    return "".join(f"# {line}\n" for line in ("/// script", *lines, "///")) + code


def test_a_header_may_come_to_state_what_the_record_holds(bench, package):
    package("1.0")
    bench.write("requirements.txt", "fake-lib==1.0\nother==1\n")
    options = "[tool.proofbook]", "timed = false"
    bench.write("one.py", script(*options))
    bench.write("bare.py", "import fakelib\n")
    assert bench.ensure() == []
    assert '"format": 1' in bench.path("records/one.json").read_text()
    [warning] = header_warnings(bench.proofs)
    assert 'add "fake-lib==1.0"' in warning.message and warning.warning

    pinned = 'dependencies = ["Fake_Lib == 1.0"]'
    for lines, state in [
        ([pinned], "fresh"),
        (['requires-python = ">=3.11"', "dependencies = [", ' "fake-lib==1.0",', "]"], "fresh"),
        (['dependencies = ["fake-lib==2.0"]'], "stale"),
        (['dependencies = ["other==1"]'], "stale"),
        (['requires-python = ">=3.99"', pinned], "stale"),
        ([pinned, 'tool.uv.exclude-newer = "2020-01-01"'], "stale"),
    ]:
        bench.write("one.py", script(*lines, *options))
        bench.write("bare.py", script(*lines))
        assert [bench.proofs.state(name) for name in ("one", "bare")] == [state] * 2, lines
    bench.write("one.py", script(pinned, *options, code="import fakelib as other\n"))
    bench.write("bare.py", script(pinned))
    assert bench.proofs.state("one") == "stale" and not list(header_warnings(bench.proofs))
    bench.write("requirements.txt", "fake-lib==2.0\n")
    assert bench.proofs.state("bare") == "stale"
    assert "requirements.txt:1 has fake-lib==2.0" in next(header_warnings(bench.proofs)).message


def test_a_proof_whose_header_is_not_met_is_not_recorded(bench, package):
    package("1.0")
    bench.write("newer.py", script('dependencies = ["fake-lib>=2"]'))
    bench.write("later.py", script('requires-python = ">=3.99"'))
    bench.write("wrong.py", script('dependencies = ["--index-url x"]'))
    said = {fault.path.stem: fault.message for fault in bench.ensure() if fault.line == 2}
    assert "1.0 is installed" in said["newer"] and "requires Python >=3.99" in said["later"]
    assert "list of requirements" in said["wrong"] and not bench.path("records").exists()


@pytest.mark.tools("git")
def test_why_a_format_1_record_is_stale(bench, monkeypatch):
    shutil.copytree(Path(__file__).with_name("format_1"), bench.root, dirs_exist_ok=True)
    monkeypatch.chdir(bench.path(""))
    assert why_stale(bench.proofs, "total") == ""
    for command in ("init", "add .", "-c user.name=Test -c user.email= commit -m records"):
        subprocess.run(["git", *command.split()], cwd=bench.root, check=True, capture_output=True)
    bench.write("parts.txt", "7\n")
    assert why_stale(bench.proofs, "total") == "parts.txt changed"
    bench.write("requirements.txt", "")
    assert why_stale(bench.proofs, "total").startswith("parts.txt changed; the pin of ")
    shutil.rmtree(bench.root / ".git")
    assert why_stale(bench.proofs, "total").startswith("one or more of these changed: total.py, ")
    bench.path("_reading.py").unlink()
    assert why_stale(bench.proofs, "total") == "_reading.py was removed"
