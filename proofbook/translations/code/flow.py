"""Which of a Python script's own strings an expression may hold, found without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

#: A step into a value is an index, a key, or one of these.
EACH, ANY = object(), object()  # what iterating gives; what any subscript gives
Steps = tuple[object, ...]
_Lead = tuple[ast.AST, Steps]
_SAME = {"sorted", "reversed", "list", "tuple", "set", "dict", "Counter", "str", "format"}
_SAME_METHODS = {"copy", "keys", "strip", "lstrip", "rstrip", "ljust", "rjust", "center"}
_DEEPEST = 6


class Flow:
    """It ignores the order of statements, so it may find more than a run would print."""

    def __init__(self, tree: ast.Module) -> None:
        nodes = list(ast.walk(tree))
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self._functions = {each.name: each for each in nodes if isinstance(each, ast.FunctionDef)}
        self._uses: dict[str, list[ast.AST]] = {}
        for node in nodes:
            self._uses.setdefault(_name(node), []).append(node)

    def sources(self, node: ast.AST, steps: Steps = ()) -> list[ast.AST]:
        """The expressions that its value may come from, itself among them."""
        leads, seen = [(node, steps)], {(node, steps)}
        for each in leads:
            for lead in self._leads(*each):
                if lead not in seen and len(lead[1]) <= _DEEPEST:
                    seen.add(lead)
                    leads.append(lead)
        return [each for each, left in leads if not left]

    def _leads(self, node: ast.AST, steps: Steps) -> Iterator[_Lead]:
        step, rest = steps[0] if steps else None, steps[1:]
        match node:
            case ast.Name() | ast.Attribute():
                yield from self._bound(node, steps)
            case ast.IfExp(_, body, other):
                yield from ((body, steps), (other, steps))
            case ast.BoolOp(_, values):
                yield from ((each, steps) for each in values)
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right) if steps:
                yield from ((left, steps), (right, steps))
            case ast.Starred(value):
                yield value, (EACH, *steps)
            case ast.Subscript(value, ast.Slice()):
                yield from [(value, steps)] * bool(steps)  # a part of a string is not that string
            case ast.Subscript(value, key):
                yield value, (key.value if isinstance(key, ast.Constant) else ANY, *steps)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items) if steps:
                chosen = items[step : step + 1] if isinstance(step, int) else items
                yield from ((each, rest) for each in chosen)
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item) if steps:
                yield item, rest
            case ast.Dict(keys, values):
                for name, value in zip(keys, values, strict=True):
                    yield from _entry(name, value, steps) if name else [(value, steps)]
            case ast.DictComp(key, value):
                yield from _entry(key, value, steps)
            case ast.Call():
                yield from self._called(node, steps)

    def _called(self, call: ast.Call, steps: Steps) -> Iterator[_Lead]:
        match call.func, call.args, steps:
            case ast.Attribute(owner, "items" | "most_common"), _, (_, part, *rest):
                yield from [(owner, (EACH, *rest))] * (part != 1)
                yield from [(owner, (ANY, *rest))] * (part != 0)
            case ast.Attribute(owner, "values"), [], (_, *rest):
                yield owner, (ANY, *rest)
            case ast.Attribute(owner, "get"), [_, *default], _:
                yield from ((owner, (ANY, *steps)), *((each, steps) for each in default))
            case ast.Attribute(_, "join"), [items], ():
                yield items, (EACH,)
            case ast.Attribute(owner, method), _, _ if method in _SAME_METHODS:
                yield owner, steps
            case ast.Name("enumerate"), [items, *_], (_, 1, *rest):
                yield items, (EACH, *rest)
            case ast.Name("zip"), columns, (_, int(index), *rest):
                yield from ((each, (EACH, *rest)) for each in columns[index : index + 1])
            case ast.Name(name), [value, *_], _ if name in _SAME:
                yield value, steps
            case ast.Name(name), _, _ if name in self._functions:
                yield from self._returned(name, steps)
            case _, [ast.Name(name), *_], (_, *rest) if name in self._functions:
                yield from self._returned(name, (*rest,))  # as `map` does, or a pool of workers

    def _returned(self, function: str, steps: Steps) -> Iterator[_Lead]:
        for node in ast.walk(self._functions[function]):
            if isinstance(node, ast.Return) and node.value:
                yield node.value, steps

    def _above(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self._parents.get(node):
            yield (node := parent)

    def _scope(self, node: ast.AST) -> ast.AST | None:
        """The loop or function that gives a name its value here. None is the module."""
        name = _name(node)
        for above in self._above(node) if name[0] != "." else ():
            loops = getattr(above, "generators", [above] * isinstance(above, ast.For))
            if any(_name(each) == name for loop in loops for each in ast.walk(loop.target)):
                return above
            if isinstance(above, ast.FunctionDef) and any(
                not isinstance(getattr(use, "ctx", None), ast.Load) and above in self._above(use)
                for use in self._uses[name]
            ):
                return above
        return None

    def _bound(self, node: ast.AST, steps: Steps) -> Iterator[_Lead]:
        scope = self._scope(node)
        for use in self._uses[_name(node)]:
            if leads := list(self._given(use, steps)):
                yield from leads if self._scope(use) is scope else ()

    def _given(self, use: ast.AST, steps: Steps) -> Iterator[_Lead]:
        """What one mention of a name puts into it."""
        parent = self._parents[use]
        above = self._parents.get(parent)
        is_target = isinstance(getattr(use, "ctx", None), ast.Store)
        match parent, above:
            case ast.arguments(), ast.FunctionDef(name) if use in parent.args:
                index = parent.args.index(use)
                for call in (self._parents[each] for each in self._uses.get(name, ())):
                    if isinstance(call, ast.Call) and _name(call.func) == name:
                        named = [each.value for each in call.keywords if each.arg == _name(use)]
                        yield from ((each, steps) for each in call.args[index : index + 1] + named)
            case ast.Tuple(items) | ast.List(items), _ if is_target:
                yield from self._given(parent, ([*map(id, items)].index(id(use)), *steps))
            case ast.For(_, items) | ast.comprehension(_, items), _ if is_target:
                yield items, (EACH, *steps)
            case _ if is_target and (given := getattr(parent, "value", None)):
                yield given, steps
            case ast.Subscript(owner, key, ast.Store()), ast.Assign(_, value) if owner is use:
                yield from _entry(key, value, steps)
            case ast.Attribute(_, "append" | "add"), ast.Call(_, [item]) if steps:
                yield item, steps[1:]
            case ast.Attribute(_, "extend" | "update"), ast.Call(_, [items]):
                yield items, steps


def _entry(key: ast.AST, value: ast.AST, steps: Steps) -> Iterator[_Lead]:
    if steps and steps[0] is EACH:
        yield key, steps[1:]
    elif steps and (steps[0] is ANY or not isinstance(key, ast.Constant) or key.value == steps[0]):
        yield value, steps[1:]


def _name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.arg(name):
            return name
        case ast.Attribute(_, name):
            return f".{name}"
    return ""
