"""A page never ends just after a proof's head, or just before its last line."""

import pytest
from books import TestBook
from finished import TEX, pdftotext

PROOFS = {
    "rows": "for n in range(14):\n    print('row', n)\n",
    "claims": "print('row 0')\n" + "".join(f"assert True, 'claim {n}'\n" for n in range(14)),
    "both": "for n in range(9):\n    print('row', n)\nassert True, 'claim 0'\n",
}


@pytest.mark.tools(*TEX)
def test_a_card_at_every_height(tmp_path):
    parts = ["# One"]
    for name in PROOFS:
        for room in range(60, 300, 11):
            gap = rf"\clearpage\null\vskip\dimexpr\textheight-{room}pt-2\baselineskip\relax"
            lead = "### Heading" if room % 2 else "Words."
            parts += [f"```{{raw}} latex\n{gap}\n```", lead, f"```{{proof}} {name}\n```"]
    files = {f"proofs/{name}.py": script for name, script in PROOFS.items()}
    book = TestBook(tmp_path, files | {"source/index.md": "\n\n".join(parts) + "\n"})
    book.run("build", "-f", "pdf")
    pages = pdftotext(tmp_path / "build/pdf/test-book-en.pdf", "-layout").split("\f")
    split = 0
    for page in pages:
        has_head, has_foot = "script on page" in page, "Python 3" in page
        if has_head != has_foot:
            split += 1
            assert sum(map(page.count, ["row ", "claim ", "Checked on"])) > has_foot, page
    assert split > 5
