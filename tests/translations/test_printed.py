from pathlib import Path

import pytest

from proofbook.base.languages import find_language
from proofbook.measuring.script import Proof
from proofbook.translations.code.outputs import translated
from proofbook.translations.code.phrases import BadPhrase, message_of, phrases_of
from proofbook.translations.message import Phrase
from proofbook.translations.po import Entry
from proofbook.translations.rules import judge


def found(source, file="a.py", listed="", kept=None):
    return [each.text for each in phrases_of(Proof("a", Path(file), source), True, listed, kept)]


def shown(output, words):
    phrases = list(map(Phrase, words))
    return translated(output, "a", phrases, lambda message: words[message.text]).text


SCRIPT = """
runs = {"cold cache": 1, "warm": 2, "no_grad": 3}
measured = {"never printed": 1}
print(f"{'':12}{'time':>8}  bytes used")
for name, took in runs.items():
    print(f"{name:12}{took:8.1f} ms", "slow" if took else "fast")
print("%d rows of %s" % (len(runs), took))
print("refused:", error)
print("a warning", file=sys.stderr)
assert runs, "A claim."
"""


def test_phrases_are_found_in_the_script():
    assert set(found(SCRIPT)) == {
        *("time", "bytes used", "cold cache", "warm", "slow", "fast"),
        *("{n} rows of {n_2}", "refused:"),
    }
    assert found('printf("took %5.1f ms in all\\n", t); f("not this");', "a.c") == [
        "took {n} ms in all"
    ]
    assert found('printf("all done\\n@measured steps.%s = %d\\n", a, b);', "a.c") == ["all done"]
    assert found('echo "@claim bytes = true"', "a.sh") == []
    assert found('println!("found {count} rows");', "a.rs") == ["found {count} rows"]
    assert found('x="not this"\necho "found $count rows"', "a.sh") == ["found {count} rows"]


def test_no_two_fields_share_a_name():
    [phrase] = found('print(f"from {x.min()} to {x.max()} against {x_2} here")')
    words = {phrase: phrase.replace("from", "de")}
    assert shown("from 1 to 2 against 3 here", words) == "de 1 to 2 against 3 here"


def test_a_page_adds_and_keeps_phrases():
    assert "warm" not in found(SCRIPT, kept="warm | slow")
    assert found(SCRIPT, listed="one | after {n} tries", kept="") == ["one", "after {n} tries"]
    for options in {"kept": "wram"}, {"listed": "took 47 ms"}, {"listed": "a {"}, {"listed": "{n}"}:
        with pytest.raises(BadPhrase):
            found(SCRIPT, **options)


def test_a_full_width_colon_needs_no_space_but_before_a_column():
    words = {"set:": "指令集：", "min:": "最小：", "max:": "最大值："}
    assert shown("set: AVX2\n\nmin: 1\nmax: 2", words) == "指令集：AVX2\n\n最小：   1\n最大值： 2"


def test_columns_stay_in_line():
    output = (
        "name   kind      n  share\n"
        "cold   a         1     5%\n"
        "relu_  bb    1,000    95%\n"
        "\n"
        "    untouched   code"
    )
    assert shown(
        output, {"name": "名", "cold": "冷缓存启动", "kind": "种类名称", "share": "所占比例"}
    ) == (
        "名          种类名称      n  所占比例\n"
        "冷缓存启动  a             1        5%\n"
        "relu_       bb        1,000       95%\n"
        "\n"
        "    untouched   code"
    )


def test_fields_may_change_places_and_keep_their_values():
    output = "sum of 1,024 in  8 steps:  0.5\nsum of 2,048 in 16 steps: 10.5"
    assert shown(output, {"sum of {a} in {b} steps:": "分 {b} 步对 {a} 求和："}) == (
        "分  8 步对 1,024 求和：  0.5\n分 16 步对 2,048 求和： 10.5"
    )


def test_a_library_keeps_its_own_words():
    output = "shape  size\nRuntimeError: shape is invalid for input of size 4\nT(size=3, shape=[1])"
    assert shown(output, {"shape": "形状", "size": "大小"}) == output.replace(
        "shape  size", "形状  大小"
    )


@pytest.mark.parametrize(
    "translation",
    [
        *("{a} 行 {b}", "8 {a} 行", "8 {a} {a} {b}", "8 {a} {b} {c}", "9 {a} {b}", "8 {a} {b} 2"),
        *("8 {a}0 {b}", "8 -{a} {b}", "8 {a}{b}", "8 {a}.{b}", "8 {a}% {b}", "8 {a} 万 {b}"),
        *("8 {a}² {b}", "８ {a} {b}", "-8 {a} {b}", "8 {a:9} {b}", "8 {a}\n{b}", "8 {a} {b} {"),
    ],
)
def test_a_translation_cannot_touch_the_numbers(translation):
    message, chinese = message_of(Phrase("{a} rows of 8 in {b}"), "a"), find_language("zh_CN")
    assert not judge(message, Entry(message.text, "{b} 中有 {a} 行，每行 8 个"), chinese, []).errors
    assert judge(message, Entry(message.text, translation), chinese, []).errors
