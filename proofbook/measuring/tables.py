"""A table of a record: which value stands in each cell."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from proofbook.measuring.expressions import renamed, split_spec, with_key
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.quoting import QuoteError, evaluate, proof_names

KEY, ROW = "key", "row"  # what a column calls a row's key, and its value
_MARK = "table "
_SIMPLE = re.compile(r"[\w-]+(?:\.\w+)*(?::.*)?")


class Table(NamedTuple):
    path: str  # of a dict or a list, whose members are the rows
    columns: list[str]  # none for the row's key and all its members
    rows: list[str]  # none for all
    spec: str = ""  # for a number whose column has no format

    def __str__(self) -> str:
        """It stands among a page's expressions until the record is known."""
        return _MARK + json.dumps(self)

    @classmethod
    def of(cls, expression: str) -> Table | None:
        is_table = expression.startswith(f"{_MARK}[")
        return cls(*json.loads(expression.removeprefix(_MARK))) if is_table else None

    @property
    def proofs(self) -> list[str]:
        named = (name for each in self.columns for name in proof_names(f"={each.lstrip('=')}"))
        return [
            n for n in dict.fromkeys([*proof_names(f"={self.path}"), *named]) if n not in {KEY, ROW}
        ]

    def keys(self, proofs: ProofFolder) -> list[str]:
        if re.search(r'@[^"]*\Z', self.path):
            raise QuoteError("name the set-up in each column, as in row.ms@laptop")
        members = _keys(evaluate(proofs, f"={self.path}")[1])
        if not members:
            raise QuoteError(f"{self.path} has no members to make rows of; name a dict or a list")
        return self.rows or members

    def headed_columns(self, proofs: ProofFolder) -> list[tuple[str, str]]:
        """Of a table that names none, each under its own key."""
        members = _keys(evaluate(proofs, f"={self._row(self.keys(proofs)[0])}")[1])
        return [("", KEY), *([(key, with_key(ROW, key)) for key in members] or [("", ROW)])]

    def cells(self, proofs: ProofFolder) -> dict[str, list[str | None]]:
        """Each row's expressions by its key, and None where that key itself stands."""
        columns = self.columns or [column for _, column in self.headed_columns(proofs)]
        return {
            key: [None if each == KEY else self._cell(proofs, each, key) for each in columns]
            for key in self.keys(proofs)
        }

    def _row(self, key: str) -> str:
        return with_key(self.path, key)

    def _cell(self, proofs: ProofFolder, column: str, key: str) -> str:
        text, spec = split_spec(column.removeprefix("=").strip())
        own_key = key if re.fullmatch(r"0|[1-9]\d*(?:\.\d+)?", key) else json.dumps(key)
        text = renamed(text, {ROW: self._row(key), KEY: own_key})
        value = evaluate(proofs, f"={text}")[1]
        spec = spec or ("" if isinstance(value, str | bool) else self.spec)
        return f"{'' if _SIMPLE.fullmatch(text) else '= '}{text}{':' * bool(spec)}{spec}"


def _keys(value: Any) -> list[str]:
    if isinstance(value, list):
        return list(map(str, range(len(value))))
    return list(value) if isinstance(value, dict) else []
