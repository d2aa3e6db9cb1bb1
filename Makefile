PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install messages

demo: install
	@$(BIN)/forkcast demo

install: .venv/installed

# Tests start many processes, and with PYTHONDONTWRITEBYTECODE each would compile the source again.
test: .venv/installed-test
	$(BIN)/python -m compileall -q bot engine
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Desktops set a variable called LANGUAGE too, so only the command line's counts.
messages: install
	$(BIN)/python -m tools.messages $(if $(filter command,$(origin LANGUAGE)),$(LANGUAGE))

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Forkcast needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
