# `make html` needs only Python 3.11 or later. LANGS="zh_CN ja" narrows a target to some languages.
# SPHINXOPTS and O take Sphinx's options, and Sphinx's other targets work too, such as `make text`.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PROOFBOOK := $(BIN)/python -m proofbook
# A make variable named LANGUAGE or LANG would be set by the shell.
ONLY := $(addprefix -l ,$(LANGS))
OPTIONS = $(if $(filter a4 letter,$(PAPER)),-D latex_elements.papersize=$(PAPER)paper) $(SPHINXOPTS) $(O)
# A reader's own numbers may not bear out every passage. Those are then marked.
OWN_RUN := $(if $(filter measure,$(MAKECMDGOALS)),--keep-going)
BUILD = $(PROOFBOOK) build --install $(ONLY) $(OPTIONS) $(OWN_RUN)
SPHINX = $(PROOFBOOK) sphinx --install $(ONLY) $@ $(OPTIONS)
# pip writes the checkout's path there, and under LC_ALL=C Python 3.11 dies of one that is not ASCII.
RELATIVE_INSTALL := for file in $(VENV)/lib/*/site-packages/*proofbook.pth; do echo ../../../.. > "$$file"; done

ifneq ($(filter command,$(origin BUILDDIR) $(origin SOURCEDIR) $(origin SPHINXBUILD)),)
$(error BUILDDIR, SOURCEDIR and SPHINXBUILD are not taken; for other folders, run sphinx-build)
endif

.PHONY: help html latexpdf epub book audit measure verify update-po check status serve \
	gettext linkcheck tools test test-quick lint bench picture clean always
# `make tools book` and `make measure book` mean one after the other, also under -j.
.NOTPARALLEL:

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

html: $(VENV)/.ready ## the web edition, in build/html
	@$(BUILD) -f html

latexpdf: $(VENV)/.ready ## the PDF edition, in build/pdf (needs `make tools`)
	@$(BUILD) -f pdf

epub: $(VENV)/.ready ## the EPUB edition, in build/epub
	@$(BUILD) -f epub

book: $(VENV)/.ready ## every format, then the audit
	@$(BUILD)
	@$(PROOFBOOK) audit $(ONLY) $(OPTIONS)

audit: $(VENV)/.ready ## confirm that the finished files agree with the records
	@$(PROOFBOOK) audit $(ONLY) $(OPTIONS)

measure: $(VENV)/.ready ## run the proofs (all, or PROOFS="...") and replace their records
	@$(PROOFBOOK) measure --install $(PROOFS)

verify: $(VENV)/.ready ## run the proofs and say what failed; SETUP=name keeps the run
	@$(PROOFBOOK) verify --install $(if $(SETUP),--save '$(SETUP)') $(PROOFS)

update-po: $(VENV)/.ready ## bring the catalogs up to date, or start a language
	@$(PROOFBOOK) update $(ONLY) $(OPTIONS)

check: $(VENV)/.ready ## list every fault in the sources and catalogs
	@$(PROOFBOOK) check $(ONLY) $(OPTIONS)

status: $(VENV)/.ready ## show stale proofs and each translation's progress
	@$(PROOFBOOK) status $(ONLY) $(OPTIONS)

serve: $(VENV)/.ready ## preview in a browser, rebuilt as you edit
	@$(PROOFBOOK) serve --install $(ONLY) $(OPTIONS)

gettext: $(VENV)/.ready ## Sphinx's message templates, in build/gettext
	@$(SPHINX)

linkcheck: $(VENV)/.ready ## try every link that leads out of the book
	@$(SPHINX)

tools: ## install TeX, fonts, epubcheck, a browser, a compiler and gdb
	@sh scripts/install-tools.sh

test: $(VENV)/.ready-proofs ## run the tests
	@$(BIN)/python -m pytest -n auto

test-quick: $(VENV)/.ready-dev ## run the tests that need neither `make tools` nor torch
	@$(BIN)/python -m pytest -n auto --dist loadfile -m "not tools and not slow"

lint: $(VENV)/.ready-dev ## run ruff, import-linter and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m mypy

bench: $(VENV)/.ready-dev ## compare build times with stock Sphinx
	@$(BIN)/python benchmarks/run.py

picture: $(VENV)/.ready-dev html ## make the README's picture again
	@$(BIN)/python scripts/picture.py

clean: ## remove what was built; the records stay
	rm -rf build

# A venv holds absolute paths, so one that moved with its checkout must be made again.
ifneq ($(shell cat $(VENV)/.ready 2>/dev/null),$(CURDIR))
.PHONY: $(VENV)/.ready
endif

$(VENV)/.ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12 html")'
	@echo "Installing proofbook in $(VENV)"
	@test -x $(BIN)/python && $(BIN)/python -m pip --version >/dev/null || $(PYTHON) -m venv --clear $(VENV)
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(RELATIVE_INSTALL)
	@$(BIN)/python -m compileall -q proofbook # as pip does for a package that is not editable
	@pwd -P > $@

$(VENV)/.ready-dev: $(VENV)/.ready
	@echo "Installing the test tools in $(VENV)"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(RELATIVE_INSTALL)
	@touch $@

$(VENV)/.ready-proofs: $(VENV)/.ready-dev proofs/requirements.txt
	@PROOFBOOK_PYTHON= $(PROOFBOOK) install
	@touch $@

# Any other target is one of Sphinx's builders, or an error.
Makefile pyproject.toml proofs/requirements.txt: ;
%: $(VENV)/.ready always
	@$(SPHINX)
