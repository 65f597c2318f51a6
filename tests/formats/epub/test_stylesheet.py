import pytest

from proofbook.formats.epub.stylesheet import for_readers


@pytest.mark.parametrize(
    ("css", "kept"),
    [
        (
            "a:hover { color: red !important };b{top:0}",
            "a:hover { color: red !important; } b { top:0; }",
        ),
        ("li:nth-child(2n+1) { top: 0 }", "li:nth-child(2n+1) { top: 0; }"),
        ("a { position: fixed !important; DIRECTION: rtl; /* } */ top: 0 }", "a { top: 0; }"),
        ('a[href="x" i] { top: 0 } a[title="R&D"] { top: 0 }', 'a[title="R&D"] { top: 0; }'),
        ("@import 'here.css'; @import url(gone.css);", '@import "here.full.css";'),
        ("a { background: image-set(url(gone.png) 1x); top: 0", "a { top: 0; }"),
        ("a { background: url('data:,a;b') }", 'a { background: url("data:,a;b"); }'),
        ("@media (hover) or (color) { a { top: 0 } }", ""),
        ("@page :first { margin: 0 }", "@page :first { margin: 0; }"),
    ],
)
def test_what_is_kept(css, kept):
    assert " ".join(for_readers(css, lambda name: name.startswith("here")).split()) == kept


@pytest.mark.parametrize(
    ("css", "plain"),
    [
        ("a { top: 0; top: calc(1px + 1em); left: MIN(1px, 2%) }", "a { top: 0; }"),
        ("a { --x: 1; color: rgb(var(--x)); height: 9vh; display: flex }", ""),
        ("a::after, b:lang(ja), i ~ u, p:not(.x), [a^=b] { top: 0 }", "b:lang(ja) { top: 0; }"),
        ("@media screen { a { top: 0 } } @import 'here.css' print;", ""),
        ("a { background: url('here too.png') }", 'a { background: url("here_x0020_too.png"); }'),
    ],
)
def test_what_adobe_is_given(css, plain):
    assert for_readers(css, lambda name: name.startswith("here"), plain=True).strip() == plain
