"""Running a proof in C, C++, Rust or shell, by the commands in its header."""

from __future__ import annotations

import re

from proofbook.measuring.commands import programs_of, toolchain
from proofbook.measuring.interpreter import environment
from proofbook.measuring.processes import OUTPUT_LIMIT, Ending
from proofbook.measuring.protocol import read_lines
from proofbook.measuring.trial import Result, Trial, bad_exit, limit_passed

_ON_THE_WORD = 'read -r _ && exec sh -ec "$1"'  # the supervisor's byte


def run_program(trial: Trial) -> Result:
    proof = trial.proof
    if proof.build:
        built = trial.start("sh", "-c", f"{_ON_THE_WORD} >&2", "sh", proof.build)
        if reason := limit_passed(proof, built) or bad_exit(built.code):
            line, error = _first_error(trial, built)
            failure = line, f"`{proof.build}` failed: {error or reason}"
            return Result(stderr=bytes(built.stderr), failure=failure)
    ending = trial.start("sh", "-c", _ON_THE_WORD, "sh", proof.run)
    said = read_lines(ending.stdout[:OUTPUT_LIMIT], proof.named_claims)
    claims = {proof.named_claims[name]: held for name, held in said.claims.items()}
    reason = limit_passed(proof, ending) or bad_exit(ending.code) or said.problem
    programs = programs_of(proof.build) + programs_of(proof.run)
    shebang = re.match(r"#!\S*/(?:env +)?([\w.+-]+)(?!\S)", proof.source)
    programs.append(shebang[1] if shebang else "sh")
    variables = environment(trial.interpreter.path)
    return Result(
        seconds=ending.seconds,
        output=trial.clean.output(said.output),
        stderr=bytes(ending.stderr),
        values=said.values,
        held={claim for claim, held in claims.items() if held},
        broken=[claim for claim in proof.claims if claims.get(claim) is False],
        failure=(proof.header.line_of("run"), reason) if reason else None,
        toolchain=toolchain(programs, proof.needs, trial.script.parent, variables),
    )


def _first_error(trial: Trial, built: Ending) -> tuple[int, str]:
    """The first is the cause, and may be far above the end of what a compiler says."""
    said, file = trial.clean.output(built.stderr), re.escape(trial.script.name)
    as_gcc = rf"^(?:\./)?{file}:(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<text>.*)"
    as_rustc = rf"^error(?:\[\w+\])?: (?P<text>.*)\n *--> (?:\./)?{file}:(?P<line>\d+)"
    found = re.search(as_gcc, said, re.MULTILINE) or re.search(as_rustc, said, re.MULTILINE)
    if not found:
        return trial.proof.header.line_of("build"), ""
    text = found["text"][:300]
    if re.search("No such file|not found for module|file not found", text):
        text += " (a proof is given only the files that its header lists as `inputs`)"
    return int(found["line"]), text
