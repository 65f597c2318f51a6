"""What Chrome 86 and Safari 14 lack, and how a newer browser is made to do without it."""

import re

import tinycss2
import tree_sitter
import tree_sitter_javascript

from proofbook.formats.html.lowering import selectors_in


def _words(text):
    return set(text.split())


# Of these kinds there are few, so what is not listed is refused.
AT_RULES = _words("media supports font-face keyframes page import charset")
PSEUDO = _words("""active after any-link before checked disabled empty enabled first-child
    first-letter first-line first-of-type focus focus-within hover invalid lang last-child
    last-of-type link marker not nth-child nth-last-child nth-last-of-type nth-of-type only-child
    only-of-type placeholder placeholder-shown read-only root scope selection target visited""")
#: A rule is dropped whole for one of these, which does no harm if all its selectors have one.
ORNAMENTS = _words("focus-visible highlight")
FUNCTIONS = _words("""attr blur brightness calc clamp contrast counter counters cubic-bezier env
    fit-content format grayscale hsl hsla hue-rotate inset invert linear-gradient local max min
    minmax radial-gradient rect repeat repeating-linear-gradient rgb rgba rotate saturate scale
    scalex scaley steps translate translatex translatey url var""")
UNITS = _words("ch cm deg em ex fr in mm ms pt px rem s turn vh vmax vmin vw")
# Of properties, those that only refine, such as text-wrap, may be ignored.
PROPERTIES = _words("""anchor-name animation-timeline aspect-ratio border-block border-inline
    border-end-end-radius border-end-start-radius border-start-end-radius border-start-start-radius
    container container-name container-type field-sizing inset inset-block inset-block-end
    inset-block-start inset-inline margin-block margin-inline padding-block padding-inline
    position-anchor position-area rotate scale translate""")
VALUES = {"overflow": "clip", "overflow-x": "clip", "overflow-y": "clip", "justify-content": "end"}
VALUES |= {"grid-template-columns": "subgrid", "grid-template-rows": "subgrid"}
#: Properties and globals, by the object that has them.
NAMES = {
    "Array.prototype": "at findLast findLastIndex toReversed toSorted toSpliced",
    "String.prototype": "at isWellFormed toWellFormed",
    "Object": "groupBy hasOwn",
    "Promise": "withResolvers",
    "Intl": "ListFormat Segmenter",
    "URL": "canParse",
    "CSS": "highlights",
    "Crypto.prototype": "randomUUID",
    "Document.prototype": "adoptedStyleSheets startViewTransition",
    "Element.prototype": "ariaCurrent ariaExpanded ariaHidden ariaLabel ariaLive ariaPressed"
    " ariaSelected checkVisibility",
    "HTMLElement.prototype": "hidePopover inert popover showPopover togglePopover",
    "HTMLDialogElement.prototype": "showModal",
    "HTMLFormElement.prototype": "requestSubmit",
    "window": "BroadcastChannel DecompressionStream Highlight requestIdleCallback structuredClone",
}
_NEW_NAMES = _words(" ".join(NAMES.values()))
_SELECTING = _words("closest matches querySelector querySelectorAll")
_BLANKS = {"skip_comments": True, "skip_whitespace": True}
_JAVASCRIPT = tree_sitter.Parser(tree_sitter.Language(tree_sitter_javascript.language()))


def too_new_in_css(css):
    return list(_in_rules(tinycss2.parse_stylesheet(css, **_BLANKS)))


def _in_rules(rules):
    for rule in rules:
        if rule.type == "error":
            yield rule.message
        elif rule.type == "qualified-rule":
            where = tinycss2.serialize(rule.prelude).strip()
            found = [*_in_selectors(rule.prelude), *_in_block(rule.content)]
            yield from (f"{each} in {where}" for each in found)
        elif rule.lower_at_keyword not in AT_RULES or _is_new_prelude(rule):
            yield f"@{rule.at_keyword}{tinycss2.serialize(rule.prelude).rstrip()}"
        elif rule.lower_at_keyword == "media" or _is_fallback(rule):
            yield from _in_rules(tinycss2.parse_rule_list(rule.content, **_BLANKS))


def _is_new_prelude(rule):
    if rule.lower_at_keyword == "import":
        return any(getattr(each, "lower_name", "") == "layer" for each in _all(rule.prelude))
    ranges = (each in ("<", ">") for each in _all(rule.prelude))
    return rule.lower_at_keyword == "media" and any(ranges)


def _is_fallback(rule):
    """What is under `@supports not` is for the old browsers."""
    first = next((each for each in rule.prelude if each.type != "whitespace"), None)
    return rule.lower_at_keyword == "supports" and getattr(first, "lower_value", "") == "not"


def _all(tokens):
    for token in tokens:
        yield token
        yield from _all(getattr(token, "arguments", None) or getattr(token, "content", None) or ())


def _in_selectors(tokens, may_drop=True):
    found = [set(_in_selector(each)) for each in selectors_in(tokens)]
    if not (may_drop and all(each and each <= {f":{o}" for o in ORNAMENTS} for each in found)):
        yield from sorted(set().union(*found))


def _in_selector(tokens):
    for before, token in zip([None, *tokens], tokens, strict=False):
        name = getattr(token, "lower_name", None) or getattr(token, "lower_value", None)
        if before != ":" or not name:
            continue
        if name not in PSEUDO and not name.startswith("-"):
            yield f":{name}"
        elif name == "not":
            if any(each in (",", ">", "+", "~") for each in token.arguments):
                yield ":not() of a list"
            yield from _in_selector(token.arguments)


def _in_block(content):
    earlier = set()
    for item in tinycss2.parse_blocks_contents(content, **_BLANKS):
        if item.type != "declaration":
            yield "a nested rule"
            continue
        found = list(_in_declaration(item))
        # A value that is not known leaves the one before it, unless a variable puts off the check.
        is_late = item.name.startswith("--") or "var(" in tinycss2.serialize(item.value)
        if is_late or item.lower_name not in earlier:
            yield from found
        if not found:
            earlier.add(item.lower_name)


def _in_declaration(item):
    if item.lower_name in PROPERTIES:
        yield item.name
    for token in _all(item.value):
        if token.type == "function" and token.lower_name not in FUNCTIONS:
            yield f"{token.name}()"
        elif token.type == "dimension" and token.lower_unit not in UNITS:
            yield token.serialize()
        elif token.type == "ident" and VALUES.get(item.lower_name) == token.lower_value:
            yield f"{item.name}: {token.value}"


def too_new_in_js(script):
    return list(_in_node(_JAVASCRIPT.parse(script.encode()).root_node))


def _in_node(node):
    kind, text = node.type, node.text.decode() if not node.children else ""
    if kind in {"ERROR", "class_static_block", "private_property_identifier"}:
        yield kind
    elif kind == "regex_pattern" and re.search(r"(?<!\\)\(\?<[=!]", text):
        yield f"a lookbehind in /{text}/"
    elif kind == "regex_flags" and set(text) & set("dv"):
        yield f"the flags {text}"
    elif kind == "call_expression":
        yield from _in_call(node)
    elif text in _NEW_NAMES and _is_use(node) and not _is_tested(node):
        yield text
    for child in node.children:
        yield from _in_node(child)


def _in_call(call):
    method = call.child_by_field_name("function").child_by_field_name("property")
    given = call.child_by_field_name("arguments").named_children
    if method and method.text.decode() in _SELECTING and given and "string" in given[0].type:
        parts = (e.text.decode() if "fragment" in e.type else "x" for e in given[0].named_children)
        yield from _in_selectors(tinycss2.parse_component_value_list("".join(parts)), False)


def _is_use(node):
    if node.text == b"at":  # which is also a common name for a variable or a field
        called = node.parent.parent.child_by_field_name("function")
        return node.type == "property_identifier" and called == node.parent
    return node.type in {"identifier", "property_identifier"}


def _is_tested(node):
    """Whether it is followed by `?.`, or lies in a `try`, or under a condition on something new."""
    while parent := node.parent:
        asks = parent.child_by_field_name("condition")
        operator = parent.child_by_field_name("operator")
        if operator and operator.type in {"&&", "||", "??", "typeof"}:
            asks = parent.named_children[0]
        elif parent.type in {"call_expression", "member_expression"}:
            head = parent.child_by_field_name("function") or parent
            chained = any(each.type == "optional_chain" for each in head.children)
            asks = head.named_children[0] if chained else None
        elif parent.type == "statement_block":  # an early return
            before = (each for each in parent.children if each.end_byte <= node.start_byte)
            guards = (each for each in before if b"return" in each.text)
            if any(_asks(each.child_by_field_name("condition")) for each in guards):
                return True
        if parent.type == "try_statement" or _asks(asks):
            return True
        node = parent
    return False


def _asks(condition):
    return bool(condition) and bool(set(re.findall(r"\w+", condition.text.decode())) & _NEW_NAMES)


def aged_css(css):
    """As an old browser reads it: no test of support passes, and what is new is dropped."""
    return "".join(_aged(tinycss2.parse_stylesheet(css, **_BLANKS)))


def _aged(rules):
    for rule in rules:
        if rule.type == "qualified-rule":
            if not any(_in_selectors(rule.prelude, False)):
                items = tinycss2.parse_blocks_contents(rule.content, **_BLANKS)
                kept = (each for each in items if _is_known(each))
                yield f"{tinycss2.serialize(rule.prelude)}{{{tinycss2.serialize(kept)}}}"
        elif rule.lower_at_keyword == "media" or _is_fallback(rule):
            inner = "".join(_aged(tinycss2.parse_rule_list(rule.content, **_BLANKS)))
            yield (
                inner
                if _is_fallback(rule)
                else f"@media{tinycss2.serialize(rule.prelude)}{{{inner}}}"
            )
        elif rule.lower_at_keyword in AT_RULES - {"supports"}:
            yield rule.serialize()


def _is_known(item):
    if item.type != "declaration":
        return False
    return not item.name.startswith("inset-") and not any(_in_declaration(item))


#: Takes those names away, and makes formulas of elements that the browser does not know.
AGEING_SCRIPT = (
    "".join(
        f"try {{ delete {owner}.{name} }} catch {{}}"
        for owner, names in NAMES.items()
        for name in names.split()
    )
    + """
document.addEventListener("DOMContentLoaded", () => {
  for (const each of document.querySelectorAll("math, math *")) {
    const plain = document.createElementNS("http://www.w3.org/1999/xhtml", each.localName);
    for (const { name, value } of each.attributes) plain.setAttribute(name, value);
    plain.append(...each.childNodes);
    each.replaceWith(plain);
  }
});"""
)
