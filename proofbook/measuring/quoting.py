"""From an expression, `name.key:spec` or arithmetic, to the characters that an edition prints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from proofbook.base.faults import near_miss
from proofbook.base.languages import ENGLISH, Language
from proofbook.base.limits import FORMAT_WIDTH
from proofbook.base.numbers import with_marks
from proofbook.measuring import expressions
from proofbook.measuring.expressions import QuoteError, Reference
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.setups import is_outdated, setups_of, values_on

__all__ = ["QuoteError"]

#: The role as it stands in text that no parser reads, such as alt text or a formula.
MEASURED_ROLE = re.compile(r"(?:\{measured\}|:measured:)`([^`]+)`")
_INDEX = re.compile("0|[1-9][0-9]{0,17}")
_NAMED = 100  # of a list's items, to choose from in a message
_COLONS = 20  # in a key
_DIGITS = 12  # of a result with no format, so that 0.1 + 0.2 is 0.3
_SPREAD = "±"


def proof_names(expression: str) -> list[str]:
    """None for arithmetic that cannot be read."""
    if not (expression := expression.strip()).startswith("="):
        return [re.split("[.:]", expression, maxsplit=1)[0]]
    try:
        formula = expressions.parse(expressions.split_spec(expression[1:])[0])
    except QuoteError:
        return []
    return list(dict.fromkeys(each.name for each in formula.references.values()))


def unknown_proof(proofs: ProofFolder, name: str) -> str:
    return f"there is no proof named {name!r}{near_miss(name, proofs.names())}"


def measured_values(proofs: ProofFolder, name: str, setup: str = "") -> Mapping[str, Any]:
    """What a proof left in `measured`, in the book's run or on another set-up."""
    if proofs.script_path(name) is None:
        raise QuoteError(unknown_proof(proofs, name))
    if setup:
        try:
            return values_on(proofs, setup, name)
        except LookupError as error:
            raise QuoteError(error.args[0]) from None
    record = proofs.record(name)
    if record is None:
        proof = proofs.get(name)
        needs = f" (it needs {', '.join(proof.needs)})" if proof and proof.needs else ""
        raise QuoteError(f"{name} was not measured for this edition{needs}, so it cannot be quoted")
    return record.values


def quote(
    proofs: ProofFolder, expression: str, language: Language = ENGLISH, setup: str = ""
) -> str:
    """`language` gives the number marks, and `setup` stands in for the book's own run."""
    return printed(*evaluate(proofs, expression, setup), language)


def printed(path: str, value: Any, spec: str, language: Language) -> str:
    if isinstance(value, list) and spec.startswith(_SPREAD):
        with _about(path):
            parts = [expressions.call(name, [value]) for name in ("mean", "stdev")]
        return f" {_SPREAD} ".join(
            printed(path, _tidy(n, spec[1:]), spec[1:], language) for n in parts
        )
    if isinstance(value, dict | list):
        inside = ", ".join(list(_members(value))[:6]) or "it has none"
        raise QuoteError(f"{path} is not a single value; add a dot and one of its keys: {inside}")
    # float, since int refuses a very long number. Both read any script's digits, as format does.
    if any(float(number) > FORMAT_WIDTH for number in re.findall(r"\d+", spec)):
        raise QuoteError(f"the format of {path} is too wide: the limit is {FORMAT_WIDTH} digits")
    try:
        text = format(value, spec)
    except (ValueError, TypeError, OverflowError, MemoryError) as error:
        raise QuoteError(f"cannot format {path} = {value!r} with {spec!r}: {error}") from None
    return text if isinstance(value, str) else with_marks(text, language)


def evaluate(proofs: ProofFolder, expression: str, setup: str = "") -> tuple[str, Any, str]:
    """What the expression names, as it was typed; its value; and its format."""
    if not (expression := expression.strip()).startswith("="):
        return _plain(proofs, expression, setup)
    text, spec = expressions.split_spec(expression[1:])
    with _about(text):
        value = expressions.parse(text).value(lambda each: look_up(proofs, each, setup))
    return text.strip(), _tidy(value, spec), spec


def doubt_of(proofs: ProofFolder, condition: str) -> str | None:
    """For a condition that is false, its values as they were recorded."""
    with _about(condition):
        formula = expressions.parse(condition)
        if expressions.truth(formula.value(lambda each: look_up(proofs, each))):
            return None
    values = ((each.typed, look_up(proofs, each)) for each in formula.references.values())
    return ", ".join(f"{typed} = {_cut(repr(value))}" for typed, value in values)


def outdated_runs(proofs: ProofFolder, expression: str) -> Iterator[str]:
    """A warning for each set-up that the expression names, whose run is of an older script."""
    for setup in setups_of(proofs).names() if "@" in expression else ():
        if re.search(rf"@{re.escape(setup)}(?![\w.-])", expression):
            for name in proof_names(expression):
                if is_outdated(proofs, setup, name):
                    yield f"the run of {name} on {setup} is of an older script"


def look_up(proofs: ProofFolder, reference: Reference, setup: str = "") -> Any:
    values = measured_values(proofs, reference.name, reference.setup or setup)
    try:
        return _follow(values, reference.keys, reference.name)
    except QuoteError as error:
        has_hyphen = any("-" in key for key in reference.keys)
        raise QuoteError(f"{error}{' (a minus needs spaces round it)' * has_hyphen}") from None


@contextmanager
def _about(text: str) -> Iterator[None]:
    try:
        yield
    except QuoteError as error:
        raise QuoteError(f"`{_cut(text.strip())}`: {error}") from None


def _cut(text: str) -> str:
    return text if len(text) <= 100 else f"{text[:99]}…"


def _tidy(value: Any, spec: str) -> Any:
    """A division gives a float, also where it comes out even."""
    if not isinstance(value, float) or (spec not in {"", ",", "_"} and not spec.endswith("d")):
        return value
    value = value if value.is_integer() else float(f"{value:.{_DIGITS}g}")
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _plain(proofs: ProofFolder, expression: str, setup: str) -> tuple[str, Any, str]:
    """A key may hold colons, so the format follows the first colon at which all is well."""
    colons = [found.start() for found in re.finditer(":", expression)][:_COLONS]
    splits = [(expression[:at], expression[at + 1 :]) for at in [*colons, len(expression)]]
    for path, spec in splits if colons else ():
        with suppress(QuoteError):
            printed(path, value := _at(proofs, path, setup), spec, ENGLISH)
            return path, value, spec
    # The fault is told for the likeliest reading.
    path, spec = next(s for s in splits if not (s[0].endswith(":") or s[1].startswith(":")))
    return path, _at(proofs, path, setup), spec


def _at(proofs: ProofFolder, path: str, setup: str) -> Any:
    """A key may also hold an @, as in recall@10; else that names a set-up."""
    name, *keys = path.split(".")
    try:
        return _follow(measured_values(proofs, name, setup), keys, name)
    except QuoteError:
        if "@" not in path:
            raise
    path, _, setup = path.rpartition("@")
    name, *keys = path.split(".")
    return _follow(measured_values(proofs, name, setup), keys, name)


def _members(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value[:_NAMED])}
    return value if isinstance(value, dict) else {}


def _follow(value: Any, keys: Sequence[str], path: str) -> Any:
    if not keys:
        return value
    if isinstance(value, list) and _INDEX.fullmatch(keys[0]) and int(keys[0]) < len(value):
        return _follow(value[int(keys[0])], keys[1:], f"{path}.{keys[0]}")
    members = _members(value)
    # A key may hold dots itself, as in "aten.add"; the longest one wins.
    for count in range(len(keys), 0, -1):
        key = ".".join(keys[:count])
        if key in members:
            return _follow(members[key], keys[count:], f"{path}.{key}")
    known = f"; it has {', '.join(list(members)[:12])}" if members else ""
    raise QuoteError(f"{path} has no key {keys[0]!r}{near_miss(keys[0], members) or known}")
