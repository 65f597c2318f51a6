"""A language is the same in every spelling, and no two languages are taken for one."""

import pytest
from books import TestBook, catalog, text_of

from proofbook.base.languages import find_language

PAGE = {"source/index.md": "# Tides\n\nThe bay empties.\n"}
SAME = [
    ["zh_CN", "zh-cn", "zh_Hans", "zh", "zh-Hans-CN"],
    ["zh_TW", "zh_Hant", "zh_Hant_TW"],
    ["zh_HK", "zh-Hant-HK"],
    ["zh_Hans_HK"],
    ["zh_SG"],
    ["sr", "sr_Cyrl"],
    ["sr_Latn", "sr-latn"],
    ["pt", "pt_PT"],
    ["pt_BR", "pt-br"],
]


def test_each_language_has_one_code():
    codes = [{find_language(folder).code for folder in spellings} for spellings in SAME]
    assert codes == [{each[0] if each[0] != "pt" else "pt_PT"} for each in SAME]


@pytest.mark.parametrize(("there", "new"), [("zh_TW", "zh_HK"), ("sr", "sr_Latn")])
def test_a_near_language_is_started_beside_the_other(tmp_path, there, new):
    book = TestBook(tmp_path, PAGE)
    book.translate("index", {"Tides": "x"}, there)
    book.run("update", "-l", new)
    assert f"Language: {new}" in book.read(f"locale/{new}/LC_MESSAGES/index.po")
    assert find_language(there).name != find_language(new).name


@pytest.mark.parametrize(("folder", "named"), [("zh_Hans", "zh_CN"), ("zh_CN", "zh-hans")])
def test_the_notice_of_a_model_translation_in_any_spelling(tmp_path, folder, named):
    book = TestBook(tmp_path, PAGE, f'proofbook_model_translated = ["{named}"]\n')
    book.translate("index", {"Tides": "潮汐"}, folder)
    book.html("-l", named)
    assert "模型" in text_of(book.page(language=folder).select_one(".notice-by-model"))


def test_a_linked_folder_is_the_edition_that_it_leads_to(tmp_path):
    book = TestBook(tmp_path, PAGE)
    book.translate("index", {"Tides": "潮汐", "The bay empties.": "退潮。"}, "zh_Hans")
    for link in ("zh_CN", "zh_SG"):
        (tmp_path / "locale" / link).symlink_to("zh_Hans")
    assert "warning" not in book.html() + book.html("-l", "zh_CN", "-l", "zh_SG")
    sites = [each.name for each in sorted((tmp_path / "build/html").iterdir()) if each.is_dir()]
    assert sites == ["en", "zh_Hans"]


def test_two_real_folders_of_one_language_are_both_built_and_warned_of(tmp_path):
    book = TestBook(tmp_path, PAGE)
    for folder in ("zh_CN", "zh_Hans"):
        book.translate("index", {"Tides": f"潮 {folder}"}, folder)
    assert "locale/zh_Hans: warning: zh_CN is the same language" in book.html()
    assert "潮 zh_Hans" in text_of(book.page(language="zh_Hans"))
    book.run("update")


def test_every_command_reads_the_second_of_two_locale_folders(tmp_path):
    files = {
        "first/zh_CN/LC_MESSAGES/index.po": catalog({"Tides": "潮汐", "The bay empties.": ""}),
        "second/zh_CN/LC_MESSAGES/index.po": catalog({"The bay empties.": "海湾退潮。"}),
        "first/zh_CN/LC_MESSAGES/proofbook.po": catalog({}),
        "second/zh_CN/LC_MESSAGES/proofbook.po": catalog({"Test Book": "试验书"}),
    }
    book = TestBook(tmp_path, PAGE | files, 'locale_dirs = ["../first", "../second"]\n')
    book.html("-l", "zh_CN")
    review = book.read("build/html/zh_CN/_review/pages/index.html")
    assert "海湾退潮。" in review and "second/zh_CN/LC_MESSAGES/index.po:4" in review
    assert "试验书" in book.read("build/html/zh_CN/index.html")
    assert "100%" in book.run("status").splitlines()[-1]


def test_a_book_is_found_from_its_root_when_conf_is_in_src(tmp_path):
    book = TestBook(tmp_path, {"src/index.md": "# Tides\n"}, 'locale_dirs = ["../locale"]\n')
    (tmp_path / "conf.py").rename(tmp_path / "src/conf.py")
    book.translate("index", {"Tides": "潮汐"})
    book.html()
    assert "潮汐" in text_of(book.page(language="zh_CN"))


@pytest.mark.parametrize(
    ("folder", "tag", "sphinx"),
    [
        ("sr@latin", "sr-Latn", "sr_Latn"),
        ("sr_RS@latin", "sr-Latn-RS", "sr_Latn"),
        ("sr_ME", "sr-ME", "sr_Latn"),
        ("sr_Cyrl", "sr-Cyrl", "sr"),
        ("uz_Cyrl", "uz-Cyrl", "uz_Cyrl"),
        ("zh_HK", "zh-HK", "zh_TW"),
        ("no_NO", "no-NO", "nb_NO"),
        ("iw", "he", "he"),
        ("ca@valencia", "ca-valencia", "ca@valencia"),
        ("es_419", "es-419", "es_419"),
    ],
)
def test_scripts_and_old_spellings(folder, tag, sphinx):
    language = find_language(folder)
    assert (language.tag, language.sphinx) == (tag, sphinx)
    assert find_language(tag).code == language.code
