"""The record of an errand: what it found, and what that depends on."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import digest, write_atomically
from proofbook.measuring.fingerprint import fingerprint
from proofbook.measuring.folder import ProofFolder

FORMAT = 1


@dataclass(frozen=True)
class Receipt:
    name: str
    found: dict[str, Any]
    packages: list[str]
    modules: list[str]  # the project's own, from the folder that holds proofs/
    fingerprint: str


@dataclass(frozen=True)
class Receipts:
    """Those of one kind. `asked` is always the text that decides what the run does."""

    proofs: ProofFolder
    kind: str

    @property
    def folder(self) -> Path:
        return self.proofs.records_folder / self.kind

    def path(self, name: str) -> Path:
        """The digest keeps apart names that differ only in case or in marks."""
        words = re.sub(r"[^A-Za-z0-9_.]+", "-", name).strip("-.")[:80]
        return self.folder / f"{words or self.kind}-{digest(name)[:8]}.json"

    def fresh(self, name: str, asked: str) -> Receipt | None:
        """One that is damaged is as good as none. Raises BookError for one of a newer format."""
        try:
            fields = json.loads(self.path(name).read_bytes().decode("utf-8-sig"))
            if fields["format"] > FORMAT:
                problem = f"this is of format {fields['format']}; upgrade proofbook, or delete it"
                raise BookError(Fault(self.path(name), 1, problem))
            if fields.pop("checksum") != _seal(fields):
                return None
            del fields["format"]
            receipt = Receipt(**fields)
            now = self._fingerprint(asked, receipt.packages, receipt.modules)
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            return None
        return receipt if (receipt.name, receipt.fingerprint) == (name, now) else None

    def keep(
        self,
        name: str,
        asked: str,
        found: dict[str, Any],
        packages: Iterable[str],
        modules: Iterable[str] = (),
    ) -> None:
        used = sorted(packages), sorted(modules)
        receipt = Receipt(name, found, *used, self._fingerprint(asked, *used))
        fields = {"format": FORMAT, **asdict(receipt)}
        text = json.dumps({**fields, "checksum": _seal(fields)}, indent=2, ensure_ascii=False)
        write_atomically(self.path(name), text + "\n", durable=True)

    def watched(self, name: str, receipt: Receipt | None) -> list[Path]:
        """The files whose change may make it stale."""
        pins = {self.proofs.requirements, *(pin.path for pin in self.proofs.pins)}
        modules = (self.proofs.root / each for each in (receipt.modules if receipt else ()))
        return [self.path(name), *sorted(pins), *modules]

    def _fingerprint(self, asked: str, packages: list[str], modules: list[str]) -> str:
        paths = {name: self.proofs.root / name for name in modules}
        files = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
        return fingerprint(asked.encode(), files, packages, self.proofs.pins_by_package)


def _seal(fields: dict[str, Any]) -> str:
    return digest(json.dumps(fields, sort_keys=True))
