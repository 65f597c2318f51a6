from dataclasses import replace

from proofbook.base.languages import ENGLISH
from proofbook.base.number_words import number_words


def test_the_english_words_are_those_of_icu():
    from_icu = number_words(replace(ENGLISH, tag="en-US"))
    assert number_words(ENGLISH) == from_icu and from_icu.ordinals["twelfth"] == 12
