#!/bin/sh
# Does what another author would: installs proofbook from a wheel, and from git, into a clean
# environment outside the checkout, and builds a new book there in every format.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH

try() {
    mkdir "$work/$1"
    cd "$work/$1"
    "${PYTHON:-python3}" -m venv venv
    venv/bin/pip install --quiet --disable-pip-version-check --no-compile "$2"
    if venv/bin/pip show --quiet torch 2>/dev/null; then
        echo "Installing proofbook brought torch with it." >&2
        exit 1
    fi
    venv/bin/proofbook init "我的 book"
    cd "我的 book"
    grep -q '^proofbook @ .*file://' requirements.txt
    PATH="$work/$1/venv/bin:$PATH" make gettext O=-q
    ../venv/bin/sphinx-build -q -W -D language=zh_CN source build/plain
    for command in build "audit -f html -f pdf -f epub -l en -l zh_CN" check "update --check"; do
        # shellcheck disable=SC2086
        LC_ALL=C ../venv/bin/proofbook $command
    done
}

"${PYTHON:-python3}" -m venv "$work/builder"
"$work/builder/bin/pip" wheel --quiet --disable-pip-version-check --no-deps -w "$work" "$checkout"
try wheel "$work"/proofbook-*.whl
try git "git+file://$checkout"
