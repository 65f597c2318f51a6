"""What the processes of `serve` tell each other, and the pages."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from proofbook.base.faults import Fault, errors

Json = dict[str, Any]


@dataclass
class News:
    version: str = ""  # changes whenever the site does
    building: bool = False
    faults: list[Fault] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)  # the languages' folders

    def is_stale(self, folder: str) -> bool:
        """Whether this site is the last good one. A fault may stop the build before any starts."""
        return folder in self.failed if self.failed else bool(errors(self.faults))


def fault_view(fault: Fault) -> Json:
    return {
        "path": str(fault.path),
        "line": fault.line,
        "place": fault.place,
        "message": fault.message,
        "warning": fault.warning,
    }
