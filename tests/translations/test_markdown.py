import pytest
from docutils.core import publish_doctree

from proofbook.translations.inline.markdown import cjk_friendly, make_parser, tidy

MD = make_parser(["dollarmath", "attrs_inline"]).use(cjk_friendly)


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("**小心：**烤盘", "<strong>小心：</strong>烤盘"),
        ("运行**`save`**并", "运行<strong><code>save</code></strong>并"),
        ("这是*“词”*啊", "这是<em>“词”</em>啊"),
        ("これは**「重要」**です", "これは<strong>「重要」</strong>です"),
        ("**텐서(tensor)**는", "<strong>텐서(tensor)</strong>는"),
        ("要_慢慢_搅，再__快快__倒", "要<em>慢慢</em>搅，再<strong>快快</strong>倒"),
        ("add_和mul_都是", "add_和mul_都是"),
        ("调用_foo和_bar", "调用_foo和_bar"),
        ("调用__init__方法", "调用__init__方法"),
        ("a**.**b snake_case_name", "a**.**b snake_case_name"),
        ("蜂\n巢，\nok\n**蜜**\n蜂", "蜂巢，ok\n<strong>蜜</strong>蜂"),
        ("한국\n어", "한국\n어"),
        ("\u3000\u3000第一段。\n\n    第二段。\n", "第一段。<br />\n第二段。"),
        ("Cafe\u0301 #noqa", "Café"),
    ],
)
def test_inline_text(typed, html):
    assert MD.renderInline(tidy(typed, "markdown")) == html


@pytest.mark.parametrize(
    ("typed", "types"),
    [
        ("深[^d](未测量)", ["text", "footnote_ref", "text"]),
        ("`find`{kbd}`F3`键", ["code_inline", "myst_role", "text"]),
    ],
)
def test_markup_that_touches_markup(typed, types):
    assert [token.type for token in MD.parseInline(typed)[0].children] == types


def test_rst_markup_may_touch_chinese():
    tree = publish_doctree(tidy("运行``save``并**小心**，看:sub:`2`和\n`表 <a.html>`_。", "rst"))
    assert tree[0].astext() == "运行save并小心，看2和 表。"
    assert {"literal", "strong", "subscript", "reference"} <= {each.tagname for each in tree[0]}


def test_code_and_labels_keep_their_lines():
    assert tidy("if a:\n    b()\n\n    c()", "literal") == "if a:\n    b()\n\n    c()"
    assert tidy("每次\n调用, ", "plain") == "每次\n调用, "
