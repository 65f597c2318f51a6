"""Proofs that read other proofs' values, and the pictures that proofs leave."""

import base64

import pytest

from proofbook.measuring.pictures import BadPicture, read_picture
from proofbook.measuring.staleness import why_stale

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'


def shell(bench, name, text, **options):
    bench.write(f"{name}.sh", text, run=f'"sh {name}.sh"', **options)


@pytest.mark.slow
def test_the_second_follows_the_values_of_the_first(bench):
    dial, runs = bench.traces / "dial", bench.traces / "runs"
    dial.write_text("1")
    first = f"echo @measured n = $(cat '{dial}')\n"
    shell(bench, "z", first)
    shell(
        bench, "a", f"echo ran >> '{runs}'; tr -dc 0-9 < z.values.json", uses=["z"], timed="false"
    )
    assert bench.ensure() == [] and bench.proofs.record("a").output == "1"

    shell(bench, "z", first + "# a comment\n")
    assert why_stale(bench.proofs, "a") == "the values of z are not fresh"
    assert why_stale(bench.proofs, "z").endswith("z.sh changed")
    assert bench.ensure() == [] and bench.proofs.record("a") and bench.traced("runs") == ["ran"]

    dial.write_text("2")
    verified = bench.proofs.run(["a"], print, print, keep=False)
    assert verified[-1].output == "2" and bench.proofs.record("a").output == "1"
    bench.proofs.run(["z"], print, print, keep=True)
    assert why_stale(bench.proofs, "a") == "the values of z changed"

    shell(bench, "z", "exit 1")
    assert "since z gave no values" in bench.ensure()[-1].message
    shell(bench, "z", first, needs=["no-such-program"])
    assert bench.ensure() == [] and bench.proofs.state("a") == "unavailable"


def test_a_circle_and_an_unknown_name_are_errors(bench):
    for name, used in {"a": "b", "b": "a", "own": "own", "lost": "owm"}.items():
        bench.write(f"{name}.py", "", uses=[used])
    said = {fault.path.stem: fault.message for fault in bench.ensure() if fault.line == 3}
    assert "a → b → a" in said["a"] and "own → own" in said["own"]
    assert "did you mean 'own'" in said["lost"]


def test_an_svg_keeps_nothing_that_acts(tmp_path):
    path = tmp_path / "a.svg"
    path.write_text(
        f'{SVG} onload="evil()"><script>evil()</script><a x:href="javascript:evil()">'
        '<set attributeName="x:href" to="javascript:evil()"/><text>/home/me</text></a>'
        '<use x:href="#a"/></svg>'
    )
    kept = base64.b64decode(read_picture(path, lambda text: text.replace("/home/me", "<home>")))
    assert b"evil" not in kept and b"&lt;home&gt;" in kept and b'x:href="#a"' in kept


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.svg", None, "not written"),
        ("a.svg", SVG, "not a whole SVG"),
        ("a.svg", "<html/>", "not an SVG"),
        ("a.svg", f'{SVG}><image href="b.png"/></svg>', "another file"),
        ("a.png", "<svg/>", "not a whole PNG"),
        pytest.param("a.png", "x" * (2**20 + 1), "1 MiB", id="large"),
    ],
)
def test_a_bad_picture(tmp_path, name, text, words):
    if text:
        (tmp_path / name).write_text(text)
    with pytest.raises(BadPicture, match=words):
        read_picture(tmp_path / name, str)
