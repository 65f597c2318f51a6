#!/bin/sh
# Installs what `proofbook tools` lists for the PDF, and what this book's proofs and the tests add.
set -eu

MORE_DEBIAN="epubcheck gettext graphviz texlive-lang-arabic gdb g++ binutils"
MORE_FORMULAE="epubcheck gettext graphviz"

if ! command -v chromium >/dev/null; then
    if ! command -v apt-get >/dev/null; then
        # Homebrew's cask is disabled, since the build fails Gatekeeper's check.
        echo "The browser tests will be skipped until a program named chromium is on the PATH."
    elif grep -qs '^ID=ubuntu' /etc/os-release; then
        MORE_DEBIAN="$MORE_DEBIAN chromium-browser"
    else
        MORE_DEBIAN="$MORE_DEBIAN chromium"
    fi
fi

# Debian has both of the other browsers. Elsewhere, the tests of what is missing are skipped.
if command -v apt-get >/dev/null; then
    MORE_DEBIAN="$MORE_DEBIAN webkit2gtk-driver xvfb"
    grep -qs '^ID=ubuntu' /etc/os-release || MORE_DEBIAN="$MORE_DEBIAN firefox-esr"
fi

export MORE_DEBIAN MORE_FORMULAE
exec sh "$(dirname "$0")/../proofbook/cli/tools.sh" install
