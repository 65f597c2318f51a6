"""Keeps docutils' tables of footnotes, links and ids true while text is replaced."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from docutils import nodes
from sphinx import addnodes


@contextmanager
def replacing_children(document: nodes.document, node: nodes.Element) -> Iterator[None]:
    """The children that `node` is given meanwhile take over the ids and names of the source."""
    source, links = _with_ids(node), list(node.findall(addnodes.pending_xref))
    _forget_children(document, node)
    # Ids that are counted out later, such as those of figures, must not move.
    prefix, document.settings.auto_id_prefix = document.settings.auto_id_prefix, "translated-"
    try:
        yield
    finally:
        document.settings.auto_id_prefix = prefix
    _restore_context(links, node)
    translated = _with_ids(node)
    kept = {each["ids"][0] for each in source} & {each["ids"][0] for each in translated}
    spare: dict[object, deque[nodes.Element]] = {}
    for old in (each for each in source if each["ids"][0] not in kept):
        spare.setdefault(_role(old), deque()).append(old)
    moved = {}
    for new in translated:
        if (made := new["ids"][0]) not in kept and (alike := spare.get(_role(new))):
            moved[made] = _take_over(document, alike.popleft(), new)
    for index in node.findall(addnodes.index) if moved else ():
        index["entries"] = [
            (kind, value, moved.get(target, target), *rest)
            for kind, value, target, *rest in index["entries"]
        ]


def _restore_context(links: list[addnodes.pending_xref], node: nodes.Element) -> None:
    """A name is looked up from the module or class that was current where the source had it."""
    contexts = {(old["reftype"], old["reftarget"]): old for old in links}
    for new in node.findall(addnodes.pending_xref):
        if old := contexts.get((new["reftype"], new["reftarget"])):
            new.attributes.update({name: old[name] for name in old.attributes if ":" in name})


def _with_ids(node: nodes.Element) -> list[nodes.Element]:
    return [child for child in node.findall(nodes.Element, include_self=False) if child["ids"]]


def _role(node: nodes.Element) -> tuple[object, ...]:
    return type(node), node.get("refuri"), bool(node["names"])


def _take_over(document: nodes.document, old: nodes.Element, new: nodes.Element) -> str:
    made, anchor = new["ids"][0], old["ids"][0]
    document.ids.pop(made, None)
    document.ids[anchor], new["ids"] = new, [anchor]
    new["names"] = list(dict.fromkeys([*new["names"], *old["names"]]))
    for name in new["names"]:
        if document.nameids.get(name, made) == made:
            document.nameids[name] = anchor
            document.nametypes.setdefault(name, False)
    return str(anchor)


def _forget_children(document: nodes.document, node: nodes.Element) -> None:
    """Unregister what the source defined, so that its translation is no duplicate."""
    leaving = list(node.findall(nodes.Element, include_self=False))
    if not leaving:
        return
    gone = set(map(id, leaving))
    for child in leaving:
        for name in child["names"]:
            if document.nameids.get(name) in child["ids"]:
                document.nameids.pop(name)
                document.nametypes.pop(name, None)
                getattr(document, "names", {}).pop(name, None)  # from docutils 0.23 on
        for anchor in child["ids"]:
            document.ids.pop(anchor, None)
    for table in (document.refnames, document.footnote_refs, document.citation_refs):
        for name in {child["refname"] for child in leaving if "refname" in child} & table.keys():
            table[name][:] = [each for each in table[name] if id(each) not in gone]  # type: ignore[misc]
    if any(isinstance(child, nodes.footnote_reference) for child in leaving):
        for order in (document.autofootnote_refs, document.symbol_footnote_refs):
            order[:] = [each for each in order if id(each) not in gone]
    if any(isinstance(child, nodes.target) and "refname" in child for child in leaving):
        document.indirect_targets[:] = [t for t in document.indirect_targets if id(t) not in gone]


def follow_reading_order(document: nodes.document) -> None:
    """Footnotes are numbered as this language's reader meets them."""
    if document.autofootnote_refs or document.symbol_footnote_refs:
        marks = document.findall(nodes.footnote_reference)
        place = {id(mark): index for index, mark in enumerate(marks)}
        for order in (document.autofootnote_refs, document.symbol_footnote_refs):
            order.sort(key=lambda mark: place.get(id(mark), len(place)))
