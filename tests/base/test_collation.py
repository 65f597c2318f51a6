"""Each language's order and letters. A bar stands before each group's label."""

import pytest

from proofbook.base.collation import letter_of, sort_key
from proofbook.base.languages import find_language
from proofbook.base.segments import split_words

INDEXES = {
    "en": "| 3D |A a-b a1 ab Ac |E élan Ez |Α αβ |Ж жук |ㄱ 가방 |か ガス |漢字 中",
    "fr": "|C cote côte coter |E école effet |O œuf |Z zèbre",
    "de": "|A Äpfel Apostel |S Straße Strauch",
    "es": "|A ácido anual año árbol azúcar |N nube |Ñ ñame |O oca",
    "sv": "|Z zon |Å år |Ä ägg |Ö öl",
    "da": "|Z zone |Æ æg |Ø øl |Å Aarhus ås",
    "cs": "|C cukr |Č čaj |H hrad |CH chleba |I inkoust",
    "tr": "|I ılık Irmak |İ iğne İzmir",
    "vi": "|A anh |Ă ăn |D dê |Đ đá",
    "ru": "|Е ёж ель |И иней |Й йод |A API",
    "uk": "|Г гуска |Ґ ґанок |И ирій |І іній |Ї їжак",
    "sr": "|Д дуб |Ђ ђак |Ј јаје |К кућа",
    "sr@latin": "|L luk |LJ ljubav |M most",
    "ar": "|ا أحمد إسم |ب باب",
    "fa": "|ب باد |پ پدر |ت تخت |و وزن |ه هوا",
    "iw": "|א אב |ב בית",
    "hi": "|अ अंक |आ आम |क कलम क्षमा",
    "th": "|ก เกม ไก่ |ข ขา",
    "ko": "|ㄱ 가방 까치 |ㄴ 나무",
    "ja": "|か ガード カーネル カスタム きかい |た ディスパッチ データ デバイス |漢字 勾配 主張",
    "zh_CN": "|A ABI |C 重载 存储 |D DTensor |X 西安 先 |Z 重量",
    "zh_TW": "|1劃 一 |4劃 中 |16劃 龍 |A API",
}


@pytest.mark.parametrize("code", INDEXES)
def test_order_and_letters(code):
    language = find_language(code)
    groups = [group.split(" ") for group in f" {INDEXES[code]}".split(" |")[1:]]
    wanted = [(label, word) for label, *words in groups for word in words]
    words = [word for _, word in wanted]
    backwards = words[::-1]
    assert sorted(backwards, key=lambda word: sort_key(word, language)) == words
    letters = [letter_of(word, language) for word in words]
    assert [letter.label for letter in letters] == [label for label, _ in wanted]
    assert letters == sorted(letters)


@pytest.mark.parametrize(
    "words",
    ["Two |words.", "面|包，|约 |12 |个。", "用|PyTorch|の|テ", "ภาษา|ไทย|ง่าย", "두 |단어 |— |끝"],
)
def test_words(words):
    assert split_words(words.replace("|", "")) == words.split("|")
