# Each target sets up what it needs, starting from Python 3.11 or later.

PYTHON ?= $(shell python3.11 -V >/dev/null 2>&1 && echo python3.11 || echo python3)
UV := .tools/bin/uv
BIN := .venv/bin
PEERS := .tools/peers
INSTALL := $(UV) pip install --python $(BIN)/python --constraints requirements-dev.txt

export UV_CACHE_DIR ?= $(CURDIR)/.tools/cache
# Trust what the system trusts, such as a company's proxy.
export UV_SYSTEM_CERTS ?= true
export UV_COMPILE_BYTECODE ?= true

.PHONY: demo test lint bench install lock

demo: .venv/.product
	$(BIN)/underprompt demo

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

# BENCH takes module names, and --full for the largest sizes.
bench: install $(PEERS)/.ready
	$(BIN)/python -m benchmarks --peers $(PEERS)/bin/python $(BENCH)

install: .venv/.dev

# Keeps the pins that still fit. To raise them all: make lock LOCK_FLAGS=--upgrade
lock: | $(UV)
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements-dev.txt $(LOCK_FLAGS)

.venv/.dev: .venv/.product
	$(INSTALL) --quiet --group dev
	touch $@

.venv/.product: pyproject.toml requirements-dev.txt | $(UV) $(BIN)/python
	$(INSTALL) --quiet --editable . --requirements pyproject.toml --all-extras
	touch $@

# The peers pin libraries of their own, so they stay out of .venv.
$(PEERS)/.ready: pyproject.toml benchmarks/peers.txt | $(UV) $(BIN)/python
	$(UV) venv --quiet --allow-existing --python $(BIN)/python $(PEERS)
	$(UV) pip install --quiet --python $(PEERS)/bin/python --editable '.[demo]' --requirements benchmarks/peers.txt
	$(PEERS)/bin/python .ci/get-spacy-model
	touch $@

$(BIN)/python: | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv

$(UV):
	sh .ci/get-uv $(PYTHON) .tools
