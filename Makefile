# Needs Python 3.11 or newer. Pass options with ARGS, as in `make run ARGS="--port 9000"`.
PYTHON ?= $(shell for name in python3 python3.11 python3.12 python3.13 python3.14; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
# Without cached bytecode, every command and worker would compile the project again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_OPTIONS) --constraint constraints.txt --editable
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: run test bench lint install lock

run: install
	@$(BIN)/python -m harnesslab.local.system_packages
	@exec $(BIN)/harnesslab serve $(ARGS)

test: .venv/installed-dev
	@$(BIN)/python -m harnesslab.local.system_packages --all
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

# Times Harness Lab beside its peers; ARGS=--help lists the options.
bench: .venv/installed-dev
	@$(BIN)/python -m tests.perf $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

# Keeps the pins that still fit pyproject.toml; ARGS=--upgrade moves them all.
lock: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --output-file constraints.txt $(ARGS)

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[cargo]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[cargo,dev]'
	@touch $@ .venv/installed

# Debian and Ubuntu ship part of Python's venv module as a separate package.
$(BIN)/pip:
	$(if $(PYTHON),,$(error Python 3.11 or newer was not found; install it, or name it with PYTHON=/path/to/python))
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { set -x; $(AS_ROOT) apt-get update -qq; $(AS_ROOT) apt-get install -y \
		"$$($(PYTHON) -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"; }
	$(PYTHON) -m venv .venv
