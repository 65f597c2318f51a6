"""Labels and covers in scripts that need shaping."""

import pytest

from proofbook.base.languages import ENGLISH, find_language
from proofbook.drawings.lettering import lettering

pytestmark = pytest.mark.tools("noto-fonts")


def test_letters_join_into_a_conjunct():
    joined, apart = (lettering(word, 40, False, ENGLISH) for word in ("क्ष", "क्\u200cष"))
    assert joined.width < 0.8 * apart.width


def test_a_line_that_starts_in_latin_still_runs_from_the_right():
    def ink_is_on_the_left(language):
        mask = lettering("i.......... שששש", 40, True, language)
        halves = (mask.crop((x, 0, x + mask.width // 2, mask.height)) for x in (0, mask.width // 2))
        left, right = (sum(half.tobytes()) for half in halves)
        return left > right

    assert ink_is_on_the_left(find_language("he"))
    assert not ink_is_on_the_left(ENGLISH)
