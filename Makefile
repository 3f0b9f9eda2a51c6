PYTHON ?= python3
PORT ?= 8000
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
BENCH_REQUIREMENTS := $(wildcard benchmarks/requirements/$(NAME).txt)

.PHONY: run test lint bench messages

run: $(VENV)/installed
	@exec $(BIN)/python manage.py serve --port $(PORT)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	@test -f benchmarks/$(subst -,_,$(NAME)).py || { echo "make bench NAME=...: see docs/figures.md"; exit 2; }
	$(if $(BENCH_REQUIREMENTS),$(INSTALL) -r $(BENCH_REQUIREMENTS))
	@$(BIN)/python -m benchmarks.$(subst -,_,$(NAME)) $(ARGS)

# Needs GNU gettext. The compiled files are committed, so that running the site does not.
messages: $(VENV)/installed
	$(BIN)/python manage.py makemessages --all --no-location --no-obsolete --no-wrap -i tests -i data -i $(VENV)
	$(BIN)/python manage.py compilemessages -i $(VENV)

$(VENV)/installed: requirements.txt constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("LexReview needs Python 3.11 or later: make run PYTHON=python3.12")'
	@echo "Installing into $(VENV). The first time, this takes a few minutes."
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(INSTALL) -r requirements.txt
	@touch $@

# Without npm, the tests that need axe-core skip.
$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(INSTALL) -r requirements-dev.txt
	if command -v npm >/dev/null; then npm install --silent --prefix $(VENV) axe-core@4.14.1; fi
	@touch $@
