from books import MYST, TestBook, text_of


def test_english_left_in_chinese_gets_its_quotation_marks(tmp_path):
    page = "# One\n\nIt's \"left\" with `'code'`.\n\nDone.\n"
    book = TestBook(tmp_path, {"source/index.md": page}, MYST)
    book.translate("index", {"Done.": '译文 "as typed"。'})
    book.html("-l", "zh_CN")
    text = text_of(book.page(language="zh_CN"))
    assert "It\u2019s “left” with 'code'." in text
    assert '译文 "as typed"。' in text


def test_values_keep_their_units_and_references_their_numbers(tmp_path):
    page = "# One\n\n{measured}`p.n` ms, {measured}`p.n` 倍, {measured}`p.n` more. "
    page += "[Part 1](index.md), [The first of 12 parts](index.md).\n\n```{proof} p\nA.\n```\n"
    files = {"source/index.md": page, "proofs/p.py": 'measured = {"n": 3}\nassert 1, "One."\n'}
    book = TestBook(tmp_path, files, MYST)
    book.html()
    assert [text_of(each) for each in book.page().select(".unbroken")] == ["3 ms", "3 倍", "Part 1"]
