"""What a reader types to run a proof, in the folder where it was downloaded or unpacked."""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path

from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.kinds import PYTHON
from proofbook.measuring.script import Proof

#: As under the harness, the script's folder comes last, so that it hides no module.
_FOLDER_LAST = "import runpy, sys; sys.path.append('.'); runpy.run_path({!r}, run_name='__main__')"
_COMPOUND = re.compile(r"[\n;&|#]|^\s*(cd|export|set|unset|ulimit|umask|exec|\.|source|\w+=\S*$)\b")


def commands(proofs: ProofFolder, proof: Proof) -> list[str]:
    """One. A second, where the header names packages, installs them as well."""
    steps, file = [], proof.file_name
    if is_bundled := proofs.has_bundle(proof.name):
        top = os.path.commonpath([path.parent for path in proofs.files(proof.name)])
        folder = Path(proof.name, proof.path.parent.relative_to(top))
        steps.append(f"cd {shlex.quote(folder.as_posix())}")
    if proof.kind is not PYTHON:
        if _must_be_executable(proof):
            steps.append(f"chmod +x {shlex.quote(file)}")
        return [" && ".join([*steps, *map(_alone, filter(None, [proof.build, proof.run]))])]
    if not _hides_a_module(proofs, proof):
        ways = [f"python {shlex.quote(file)}"]
        if proof.header.table.get("dependencies"):
            ways.append(f"uv run {shlex.quote(file)}")
    elif is_bundled:
        ways = [f'python -P -c "{_FOLDER_LAST.format(file)}"']
    else:
        ways = [f"python -P {shlex.quote(file)}"]
    return [" && ".join([*steps, way]) for way in ways]


def _hides_a_module(proofs: ProofFolder, proof: Proof) -> bool:
    record = proofs.record(proof.name)
    packages = [*proofs.pins_by_package, *(record.depends.packages if record else ())]
    imported = rf"(?m)^\s*(from|import( [\w., ]*,)?) +{re.escape(proof.name)}\b"
    is_known = proof.name in sys.stdlib_module_names or proof.name.replace("_", "-") in packages
    return is_known or bool(re.search(imported, proof.source))


def _must_be_executable(proof: Proof) -> bool:
    """A shell script is so when it is measured, and a download is not."""
    both, file = f"{proof.build}\n{proof.run}", re.escape(proof.file_name)
    given_to_a_shell = re.findall(rf"sh +(?:-\w+ +)*(?:\./)?{file}", both)
    return proof.path.suffix == ".sh" and both.count(proof.file_name) > len(given_to_a_shell)


def _alone(command: str) -> str:
    """Each is measured in a shell of its own, which matters unless it is one plain command."""
    command = command.strip()
    return f"sh -ec {shlex.quote(command)}" if _COMPOUND.search(command) else command
