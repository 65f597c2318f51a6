"""-W fails until the warning is mended."""

import pytest
from books import TestBook

pytestmark = pytest.mark.slow
PROOF = 'measured = {"n": 1}\nif not measured:\n    assert measured, "It is there."\n'


def test_a_claim_that_never_ran_fails_every_time(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# T\n", "proofs/count.py": PROOF})
    for _ in range(2):
        assert book.html("-W", ok=False).count("count.py:3: warning") == 1
