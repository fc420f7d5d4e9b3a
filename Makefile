PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup

demo: setup
	$(BIN)/labsite build

test: setup lint
	$(BIN)/pytest

lint: .venv/installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci --error-on-warnings

setup: .venv/installed
	$(BIN)/labsite setup

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# Biome lints the scripts, and axe-core checks the pages in the browser tests.
node_modules/installed: package.json
	npm install --no-package-lock --no-audit --no-fund --loglevel=error
	touch $@
