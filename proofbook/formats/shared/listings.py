"""Marks the messages in a highlighted block, and holds wide characters to their columns."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import accumulate

from docutils import nodes
from markupsafe import escape

from proofbook.base.writing_systems import columns

_PRE = re.compile(r"(?<=<pre><span></span>).*?(?=</pre>)", re.DOTALL)
#: Pygments writes nothing else in a block: a line's number, a token, a tag, or bare text.
_PART = re.compile(
    r'<span class="linenos[^>]*>[^<]*</span>|<span class="(?!hll)([^"]*)">([^<]*)</span>'
    r"|<[^>]*>|([^<]+)"
)
#: Characters that a monospace font is not sure to have, with the spaces between them.
_FOREIGN = re.compile("[^\0-\u058f\u1e00-\u25ff]+(?: [\u0590-\u10ff]+)*")


def with_messages(block: str, node: nodes.Element, is_site: bool) -> str:
    if "phrases" in node:
        output = "".join(_output(node.astext(), node["phrases"] if is_site else []))
        return _PRE.sub(lambda _: output + "\n", block)
    if is_site and node.get("comments"):
        return _PRE.sub(lambda code: _with_comments(code[0], node["comments"]), block)
    return block


def _output(text: str, passages: list[tuple[int, int, str]]) -> Iterator[str]:
    tags = [(start, 1, -end, f'<span data-passage="{name}">') for start, end, name in passages]
    tags += [(end, 0, 0, "</span>") for _, end, _ in passages]
    done = 0
    for at, _, _, tag in [*sorted(tags), (len(text), 0, 0, "")]:
        yield _FOREIGN.sub(_boxed, str(escape(text[done:at]))) + tag
        done = at


def _boxed(run: re.Match[str]) -> str:
    """A CJK glyph is one em wide, and two cells of a monospace font are about 1.2."""
    width = columns(run[0])
    spread = ";letter-spacing:calc(2ch - 1em)" * (width == 2 * len(run[0]))
    return (
        f'<span style="display:inline-block;text-indent:0;width:{width}ch{spread}">{run[0]}</span>'
    )


def _with_comments(code: str, comments: list[tuple[str, str]]) -> str:
    parts = list(_PART.finditer(code))
    texts = [html.unescape(part[2] or part[3] or "") for part in parts]
    ends, whole = list(accumulate(map(len, texts))), "".join(texts)
    made, done, index = [part[0] for part in parts], 0, 0
    for passage, words in comments:
        # An excerpt is indented less than its script.
        pattern = re.compile(r"\s+".join(map(re.escape, words.split())))
        first = index
        for found in pattern.finditer(whole, done):
            while ends[first] <= found.start():
                first += 1
            if (parts[first][1] or " ")[0] not in "cs":
                continue
            last = next(at for at in range(first, len(parts)) if ends[at] >= found.end())
            inner = "".join(made[first : last + 1])
            if '"hll"' in inner or inner.count("<span") != inner.count("</span"):
                last = first  # an emphasized line is an element, which this one cannot straddle
            made[first] = f'<span data-passage="{passage}">{made[first]}'
            made[last] += "</span>"
            done, index = ends[last], last
            break
    return "".join(made)
