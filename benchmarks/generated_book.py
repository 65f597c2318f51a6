"""A seeded book that stock Sphinx and proofbook can both build, with every message translated."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from pathlib import Path

PARAGRAPHS, CODE_BLOCKS = 100, 10
_WORDS = {
    "tensor": "张量",
    "kernel": "内核",
    "memory": "内存",
    "operator": "算子",
    "graph": "计算图",
    "thread": "线程",
    "storage": "存储",
    "gradient": "梯度",
    "compiler": "编译器",
    "device": "设备",
    "reads": "读取",
    "writes": "写入",
    "chooses": "选择",
    "records": "记录",
    "waits for": "等待",
    "every": "每个",
    "another": "另一个",
    "the small": "较小的",
    "the first": "第一个",
    "slowly": "缓慢地",
    "and then": "然后",
    "because": "因为",
    "bandwidth": "带宽",
    "result": "结果",
}
_CODE = '''```python
def step_{number}(values, scale={scale}):
    """Add up the scaled values."""
    total = 0
    for index, value in enumerate(values):
        if index % {modulus} == 0:
            total += value * scale
    return {{"total": total, "count": len(values)}}
```'''
STOCK_CONF = """project = "Benchmark"
version = release = "1"
author = copyright = "proofbook"
extensions = ["myst_parser"]
html_theme = "furo"
locale_dirs = ["../locale"]
gettext_compact = False
"""
PROOFBOOK_CONF = 'project = "Benchmark"\nextensions = ["proofbook"]\n'


def write_book(root: Path, conf: str, pages: int, languages: Sequence[str]) -> None:
    """Every language gets the Chinese text: the tools cannot tell, and the work is the same."""
    chance = random.Random(pages)
    names = [f"page{number:03}" for number in range(pages)]
    toctree = "\n".join(["```{toctree}", ":maxdepth: 1", "", *names, "```"])
    texts = {"index": (f"# Benchmark\n\n{toctree}\n", {"Benchmark": "基准"})}
    texts |= {name: _page(chance, number) for number, name in enumerate(names)}
    write(root / "conf.py", conf)
    for name, (page, messages) in texts.items():
        write(root / "source" / f"{name}.md", page)
        for language in languages:
            write(root / "locale" / language / "LC_MESSAGES" / f"{name}.po", catalog(messages))


def _page(chance: random.Random, number: int) -> tuple[str, dict[str, str]]:
    blocks, messages = [f"# Chapter {number}"], {f"Chapter {number}": f"第 {number} 章"}
    for index in range(PARAGRAPHS):
        if index % (PARAGRAPHS // CODE_BLOCKS) == 0:
            messages[f"Topic {number}-{index}"] = f"主题 {number}-{index}"
            blocks.append(f"## Topic {number}-{index}")
            numbers = {"scale": chance.randrange(99), "modulus": chance.randrange(2, 9)}
            blocks.append(_CODE.format(number=f"{number}_{index}", **numbers))
        english, chinese = paragraph(chance)
        blocks.append(english)
        messages[english] = chinese
    return "\n\n".join(blocks) + "\n", messages


def paragraph(chance: random.Random) -> tuple[str, str]:
    english, chinese = [], []
    for mark in ("**{}**", "`x.{}()`", "[{}](https://example.org/)"):
        words = chance.choices(list(_WORDS), k=chance.randrange(8, 15))
        ours, theirs = list(words), [_WORDS[word] for word in words]
        if chance.random() < 0.5:
            is_code = "`" in mark
            ours[3] = mark.format(words[3].replace(" ", "_") if is_code else words[3])
            theirs[3] = f" {ours[3] if is_code else mark.format(theirs[3])} "
        english.append(f"So {' '.join(ours)}.")
        chinese.append(f"所以{''.join(theirs)}。")
    return " ".join(english), "".join(chinese)


def catalog(messages: dict[str, str]) -> str:
    header = {"": "Content-Type: text/plain; charset=UTF-8\n"}
    pairs = ([json.dumps(t, ensure_ascii=False) for t in p] for p in (header | messages).items())
    return "\n".join(f"msgid {english}\nmsgstr {chinese}\n" for english, chinese in pairs)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
