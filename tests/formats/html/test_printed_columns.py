from books import TestBook

SCRIPT = 'for name in ["a long name", "short", "x_1"]:\n    print(f"{name:12}{len(name):4}|")\n'
BARS = """() => {
  const walker = document.createTreeWalker(document.querySelector(".proof-translated pre"), 4);
  const found = [];
  while (walker.nextNode()) {
    for (const { index } of walker.currentNode.data.matchAll(/[|]/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      found.push(range.getBoundingClientRect().left);
    }
  }
  return found;
}"""


def test_wide_characters_keep_to_their_columns(tmp_path, browser):
    files = {"proofs/names.py": SCRIPT, "source/index.md": "# Names\n\n```{proof} names\n```\n"}
    book = TestBook(tmp_path, files, "proofbook_translate_output = True\n")
    book.translate("index", {"a long name": "一个很长的名字（ID）", "short": "短"})
    book.html("-l", "zh_CN")
    page = browser.new_page()
    page.goto((tmp_path / "build/html/zh_CN/index.html").as_uri())
    bars = page.evaluate(BARS)
    assert len(bars) == 3 and max(bars) - min(bars) < 1
    assert not page.is_visible(".as-printed pre")
    page.click(".as-printed summary")
    assert page.inner_text(".as-printed pre").startswith("a long name   11|")
