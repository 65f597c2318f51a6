"""Warnings that a translation says something else than its source."""

import pickle

import pytest
from messages import message

from proofbook.base.languages import find_language
from proofbook.translations.po import Entry
from proofbook.translations.rules import judge

MEANING = {"numeral", "omission", "untranslated", "quotation", "brackets"}
LONG = "Open the file first. Then read each of its lines in turn. At the end, close it again."
ERROR = 'It stops with "mat1 and mat2 shapes cannot be multiplied".'


def verdict_of(languages, source, translation, kind="markdown", **entry):
    written_in, language = map(find_language, languages.split())
    entry = Entry(source, translation, **entry)
    return judge(message(source, kind), entry, language, [], "", written_in)


def kinds(*given, **options):
    verdict = verdict_of(*given, **options)
    assert not verdict.errors
    return [each.kind for each in verdict.warnings if each.kind in MEANING]


@pytest.mark.parametrize(
    ("languages", "source", "right", "wrong"),
    [
        (
            "en zh",
            "It has three rows.",
            ["它有三行。", "它有 3 行。"],
            ["它有十三行。", "它有几行。"],
        ),
        ("en zh", "one row", ["一行", "单行"], ["两行", "三行", "一个表的三行"]),
        ("en zh", "the third row", ["第三行", "第 3 行"], ["第四行"]),
        ("en zh", "the fortieth row", ["第四十行", "第 40 行"], ["第十四行"]),
        ("en zh", "twice as long", ["两倍长", "长一倍", "长度翻番"], ["十倍长"]),
        ("en zh", "Idea 1: two rows", ["要点 1：一个表的两行"], ["要点 2：一个表的两行"]),
        ("en zh", "Two rows", ["两行", "二行", "一对行"], ["三行", "一行"]),
        ("en zh", "10,000 rows", ["1 万行", "一万行", "10000 行"], ["10 万行", "1,000 行"]),
        ("en zh", "1.5 million rows", ["150 万行", "一百五十万行"], ["15 万行"]),
        ("en zh", "half a million rows", ["五十万行"], ["五万行"]),
        ("en zh", "two hundred and five rows", ["二百零五行", "205 行"], ["二百五十行"]),
        ("en zh", "Idea 1 is a view", ["要点 1 是一个视图"], ["要点 2 是一个视图"]),
        ("en zh", "Row 3, and row 3", ["第 3 行"], ["第 3 行和第 4 行"]),
        ("en zh", "Python 3.10", ["Python 3.10 版"], ["Python 3.1 版"]),
        ("en zh", "Use float32", ["用 float32", "用单精度"], ["用 float16"]),
        ("en zh", "Set it to 5", ["设为 `5`"], ["设为 `6`"]),
        ("en zh", "{constant}`64 bytes`", ["{constant}`64 字节`"], ["{constant}`640 字节`"]),
        ("en zh", "[Part 4](a.md)", ["[第 4 部分](a.md)"], ["[第 5 部分](a.md)"]),
        ("en ja", "12,000 rows in May", ["5 月に 1 万 2000 行", "１２０００行"], ["1 万 200 行"]),
        ("en ko", "30,000 rows in three files", ["파일 세 개에 3만 행"], ["파일 세 개에 4만 행"]),
        ("en de", "1,234.5 rows", ["1.234,5 Zeilen", "1,234.5 Zeilen"], ["1.234,6 Zeilen"]),
        ("en de", "twenty-one rows", ["einundzwanzig Zeilen"], ["zwölf Zeilen"]),
        ("en fr", "80,000 rows", ["80\u202f000 lignes", "80 mille lignes"], ["8 000 lignes"]),
        ("en fr", "80 or 92 rows", ["quatre-vingts ou quatre-vingt-douze lignes"], ["80 lignes"]),
        ("en es", "three billion rows", ["tres mil millones de filas"], ["tres billones de filas"]),
        ("en ru", "with five rows", ["с пятью строками"], ["с шестью строками"]),
        ("en ar", "25.5 and two rows", ["٢٥٫٥ وصفان"], ["٢٦٫٥ وصفان"]),
        ("en hi", "100,000 rows", ["१,००,००० पंक्तियाँ", "एक लाख पंक्तियाँ"], ["दो लाख पंक्तियाँ"]),
        ("en zu", "3 of 450 rows", ["imigqa emithathu kwengu-450"], ["imigqa emithathu"]),
        ("de en", "1.024 Zeilen", ["1,024 rows"], ["1,025 rows"]),
        ("zh en", "十分简单的三个步骤", ["three very easy steps"], ["four very easy steps"]),
        ("zh en", "2020 年 8 月", ["August 2020"], ["July 2020"]),
    ],
)
def test_numerals(languages, source, right, wrong):
    found = {each: kinds(languages, source, each) for each in (*right, *wrong)}
    assert found == {each: ["numeral"] * (each in wrong) for each in found}


@pytest.mark.parametrize(
    ("languages", "source", "translation", "kind"),
    [
        ("en zh", LONG, "先打开文件，再逐行读取，最后把它关上。", ""),
        ("en zh", LONG, "先打开文件。", "omission"),
        ("en es", LONG, "Abre primero el archivo.", "omission"),
        ("zh en", "先打开文件。再逐行读取它的内容。最后把它关上。", "Open the file.", "omission"),
        ("en es", LONG, LONG, "untranslated"),
        ("en en_GB", LONG, LONG, ""),
        (
            "en es",
            LONG,
            "Abre el archivo. Then read each of its lines in turn. Ciérralo.",
            "untranslated",
        ),
        ("en zh", "It is easy. Try it.", "这很容易。Try it.", "untranslated"),
        (
            "de en",
            "Öffne die Datei. Lies dann jede Zeile.",
            "Open the file. Lies dann jede Zeile.",
            "untranslated",
        ),
        ("zh en", "先打开文件。再逐行读取。", "Open the file. 再逐行读取。", "untranslated"),
        ("zh en", "Image file list：列表", "Image file list: a list", ""),
        ("zh ja", "深度学习", "深度学习", ""),
        ("en es", "GitHub Pages vs Read the Docs", "GitHub Pages vs Read the Docs", ""),
        ("en es", "See *Attention is all you need*.", "Véase *Attention is all you need*.", ""),
        ("en zh", ERROR, "它报错：“mat1 and mat2 shapes cannot be multiplied”。", ""),
        ("en zh", ERROR, "它报错：“mat1 and mat2 sizes cannot be multiplied”。", "quotation"),
        ("en zh", ERROR, "它报错：“mat1 and mat2 shapes cannot be multiplied now”。", "quotation"),
        ("en zh", ERROR, "它报错：“mat1 与 mat2 的形状无法相乘”。", "quotation"),
        ("en fr", "The error is 'bad file name'.", "L'erreur est « nom incorrect ».", "quotation"),
        ("zh en", "它报“file not found”。", 'It says "file is missing".', "quotation"),
        ("en zh", 'It means "do this first".', "意思是“先做这个”。", ""),
        ("en zh", "A view (no copy)", "视图（不复制", "brackets"),
        ("en zh", "A view (no copy)", "视图）不复制（", "brackets"),
        ("en zh", 'A "view"', "“视图“", "brackets"),
        ("en ja", 'A "view"', "「ビュー", "brackets"),
        ("en de", 'A "view"', "Eine „Sicht“", ""),
        ("en de", 'A "view"', "Eine „Sicht", "brackets"),
        ("en fr", 'A "view"', "Une « vue", "brackets"),
        ("en es", "First this", "a) Primero esto :)", ""),
        ("en es", 'A 5" disk in [0, 9)', 'Un disco de 5" en [0, 9)', ""),
    ],
)
def test_the_other_checks(languages, source, translation, kind):
    assert kinds(languages, source, translation) == [kind] * bool(kind)


def test_code_and_a_deliberate_entry_are_let_be():
    assert kinds("en zh", "# three rows (", "# 四行", kind="literal") == []
    assert kinds("en zh", "three rows", "四行（", comments=("deliberate",)) == []


def test_a_warning_is_a_string_that_keeps_its_kind_in_the_cache():
    verdict = pickle.loads(pickle.dumps(verdict_of("en zh", "three rows", "四行")))
    assert verdict.warnings == ["the source has 'three', and the translation '四'"]
    assert verdict.warnings[0].kind == "numeral"


@pytest.mark.parametrize("piece", ["9", "9,", "九万", "1 ", "²①", "million ", "'a b ", "“a b” "])
def test_a_flood_of_numbers_or_marks_is_judged(piece):
    for languages in ("en zh", "zh en"):
        assert len(verdict_of(languages, f"7 {piece * 500}", piece * 1000).warnings) <= 10
