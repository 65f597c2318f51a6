"""Writes the search's table of Chinese characters that sound alike, from pypinyin's readings."""

import unicodedata
from pathlib import Path

from pypinyin.constants import PINYIN_DICT

TABLE = Path(__file__).parents[1] / "proofbook/formats/html/search/sounds.txt"
HEAD = """\
# The characters in everyday use, simplified and traditional, by their pinyin without tones.
# Made by scripts/make_sounds.py from pypinyin (MIT licence, (c) 2016 mozillazg, 闲耘).
"""

sounds: dict[str, str] = {}
for character in map(chr, range(0x4E00, 0xA000)):
    if character.encode("gb2312", "ignore") or b"" < character.encode("big5", "ignore") < b"\xc9":
        readings = PINYIN_DICT.get(ord(character), "").split(",")[:2]
        bare = (unicodedata.normalize("NFD", each).encode("ascii", "ignore") for each in readings)
        for sound in dict.fromkeys(each.decode() for each in bare if each):
            sounds[sound] = sounds.get(sound, "") + character
TABLE.write_text(HEAD + "".join(f"{each} {sounds[each]}\n" for each in sorted(sounds)), "utf-8")
