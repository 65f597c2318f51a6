import pytest
from docutils.core import publish_doctree
from markdown_it import MarkdownIt
from messages import meant, message

from proofbook.translations.inline import parse
from proofbook.translations.inline.cjk import cjk_rules, reading_cjk

MD = MarkdownIt().use(cjk_rules)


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
    with reading_cjk(MD):
        assert MD.renderInline(meant(typed)) == html


@pytest.mark.parametrize(
    ("typed", "types"),
    [
        ("深[^d](未测量)", ["text", "footnote", "text"]),
        ("`find`{kbd}`F3`键", ["code", "role", "text"]),
    ],
)
def test_markup_that_touches_markup(typed, types):
    assert [span.kind for span in parse(message(typed))] == types


def test_rst_markup_may_touch_chinese():
    tree = publish_doctree(meant("运行``save``并**小心**，看:sub:`2`和\n`表 <a.html>`_。", "rst"))
    assert tree[0].astext() == "运行save并小心，看2和 表。"
    assert {"literal", "strong", "subscript", "reference"} <= {each.tagname for each in tree[0]}


def test_code_and_labels_keep_their_lines():
    assert meant("if a:\n    b()\n\n    c()", "literal") == "if a:\n    b()\n\n    c()"
    assert meant("每次\n调用, ", "plain") == "每次\n调用, "


@pytest.mark.parametrize(
    "text", ["__init__.py", "a__b__c", "高*宽", "甲|乙", "add_和mul_都", "``:ref:`x```", "\\*甲\\*"]
)
def test_rst_text_that_is_no_markup_is_left_as_typed(text):
    assert meant(text, "rst") == text
