#!/bin/sh
# The one list of what the PDF needs. `list` prints it and `install` installs it.
# It is a shell script so that it can run before any Python environment exists.
# MORE_DEBIAN and MORE_FORMULAE add packages.
# shellcheck disable=SC2086
set -eu

DEBIAN="texlive-xetex texlive-luatex texlive-latex-recommended texlive-latex-extra
    texlive-fonts-recommended texlive-plain-generic texlive-lang-chinese
    texlive-lang-cjk texlive-lang-japanese texlive-lang-spanish texlive-lang-german
    texlive-lang-french texlive-lang-portuguese texlive-lang-cyrillic latexmk fontconfig fonts-noto-cjk
    fonts-noto-core fonts-noto-color-emoji fonts-freefont-otf fonts-dejavu-core librsvg2-bin
    poppler-utils ${MORE_DEBIAN:-}"
FORMULAE="texlive librsvg poppler ${MORE_FORMULAE:-}"
# Homebrew has a cask for each of Noto's scripts, where Debian has fonts-noto-core.
CASKS="font-dejavu font-freefont font-noto-sans-cjk font-noto-serif-cjk font-noto-color-emoji
    font-noto-naskh-arabic font-noto-sans-arabic font-noto-serif-hebrew font-noto-sans-hebrew
    font-noto-serif-devanagari font-noto-sans-devanagari font-noto-serif-bengali
    font-noto-sans-bengali font-noto-serif-tamil font-noto-sans-tamil font-noto-serif-thai
    font-noto-sans-thai font-noto-sans font-noto-sans-symbols font-noto-sans-symbols-2
    font-noto-sans-math"

list() {
    echo "On Debian and Ubuntu:"
    echo "    sudo apt-get install --no-install-recommends" $DEBIAN
    echo "With Homebrew:"
    echo "    brew install" $FORMULAE
    echo "    brew install --cask" $CASKS
}

with_apt() {
    missing=""
    for package in $DEBIAN; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    as_root=""
    [ "$(id -u)" = 0 ] || as_root=sudo
    echo "Installing$missing"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

with_homebrew() {
    brew install $FORMULAE
    # One at a time: Homebrew retires casks, and refuses a font that is there from elsewhere.
    failed=""
    for cask in $CASKS; do
        brew install --cask "$cask" || failed="$failed $cask"
    done
    [ -n "$failed" ] || return 0
    echo "Homebrew did not install:$failed" >&2
    echo "The rest is installed. Get those fonts from their makers, unless you have them." >&2
    exit 1
}

if [ "${1:-}" != install ]; then
    list
    exit 0
elif command -v apt-get >/dev/null; then
    with_apt
elif command -v brew >/dev/null; then
    with_homebrew
else
    echo "Neither apt nor Homebrew is here. Install what these packages hold." >&2
    list >&2
    exit 1
fi
echo "The tools are installed."
