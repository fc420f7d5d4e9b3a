PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup

demo: setup
	$(BIN)/labsite build

test: setup lint
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed
	$(BIN)/labsite setup

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
