#!/bin/sh
# Installs every dependency at its lower bound, then builds and audits a new book in every format.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH
cd "$work"

"${PYTHON:-python3}" -m venv venv
venv/bin/python - "$checkout/pyproject.toml" > floors.txt <<'END'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    print("\n".join(tomllib.load(file)["project"]["dependencies"]).replace(">=", "=="))
END
venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r floors.txt "$checkout"
venv/bin/proofbook init book
cd book
for command in build "audit -f html -f pdf -f epub" check "update --check" "serve --help"; do
    # shellcheck disable=SC2086
    ../venv/bin/proofbook $command
done
