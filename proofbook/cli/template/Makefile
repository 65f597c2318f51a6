# `make html` needs only Python 3.11 or later. LANGS="zh_CN ja" narrows a target to some languages.
# SPHINXOPTS and O take Sphinx's options, and Sphinx's other targets work too, such as `make text`.

PYTHON ?= python3
VENV := .venv

# The proofbook on the PATH. Without one, requirements.txt is installed in a venv.
ifeq ($(shell command -v proofbook),)
PROOFBOOK := $(VENV)/bin/python -m proofbook
READY := $(VENV)/.ready
INSTALL := --install
else
PROOFBOOK := proofbook
endif

# A make variable named LANGUAGE or LANG would be set by the shell.
ONLY := $(addprefix -l ,$(LANGS))
OPTIONS = $(if $(filter a4 letter,$(PAPER)),-D latex_elements.papersize=$(PAPER)paper) $(SPHINXOPTS) $(O)
# A reader's own numbers may not bear out every passage. Those are then marked.
OWN_RUN := $(if $(filter measure,$(MAKECMDGOALS)),--keep-going)
BUILD = $(PROOFBOOK) build $(INSTALL) $(ONLY) $(OPTIONS) $(OWN_RUN)
SPHINX = $(PROOFBOOK) sphinx $(INSTALL) $(ONLY) $@ $(OPTIONS)

ifneq ($(filter command,$(origin BUILDDIR) $(origin SOURCEDIR) $(origin SPHINXBUILD)),)
$(error BUILDDIR, SOURCEDIR and SPHINXBUILD are not taken; for other folders, run sphinx-build)
endif

.PHONY: help html latexpdf epub book audit measure verify update-po check status serve \
	gettext linkcheck tools clean always
.NOTPARALLEL:

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

html: $(READY) ## the web edition, in build/html
	@$(BUILD) -f html

latexpdf: $(READY) ## the PDF edition, in build/pdf (needs `make tools`)
	@$(BUILD) -f pdf

epub: $(READY) ## the EPUB edition, in build/epub
	@$(BUILD) -f epub

book: $(READY) ## every format, then the audit
	@$(BUILD)
	@$(PROOFBOOK) audit $(ONLY) $(OPTIONS)

audit check status: $(READY)
	@$(PROOFBOOK) $@ $(ONLY) $(OPTIONS)
audit: ## confirm that the finished files agree with the records
check: ## list every fault in the sources and catalogs
status: ## show stale proofs and each translation's progress

measure: $(READY) ## run the proofs (all, or PROOFS="...") and replace their records
	@$(PROOFBOOK) measure $(INSTALL) $(PROOFS)

verify: $(READY) ## run the proofs and say what failed; SETUP=name keeps the run
	@$(PROOFBOOK) verify $(INSTALL) $(if $(SETUP),--save '$(SETUP)') $(PROOFS)

update-po: $(READY) ## bring the catalogs up to date, or start a language
	@$(PROOFBOOK) update $(ONLY) $(OPTIONS)

serve: $(READY) ## preview in a browser, rebuilt as you edit
	@$(PROOFBOOK) serve $(INSTALL) $(ONLY) $(OPTIONS)

gettext: $(READY) ## Sphinx's message templates, in build/gettext
	@$(SPHINX)

linkcheck: $(READY) ## try every link that leads out of the book
	@$(SPHINX)

tools: $(READY) ## install the TeX packages and fonts that the PDF needs
	@$(PROOFBOOK) tools --install

clean: ## remove what was built; the records stay
	rm -rf build

$(VENV)/.ready: requirements.txt
	@echo "Installing requirements.txt in $(VENV)"
	@test -x $(VENV)/bin/python || $(PYTHON) -m venv --clear $(VENV)
	@$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt || \
		{ echo "Does requirements.txt say where proofbook is to be had?" >&2; exit 1; }
	@touch $@

# Any other target is one of Sphinx's builders, or an error.
Makefile requirements.txt: ;
%: $(READY) always
	@$(SPHINX)
