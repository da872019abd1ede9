PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check bench

demo: .venv/.core
	$(BIN)/footfall demo

test: .venv/.dev
	$(BIN)/pytest

check: .venv/.dev build/types/footfall
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=build/types $(BIN)/lint-imports --no-cache

bench: .venv/.dev .venv/.bench
	$(BIN)/python tests/benchmarks/run.py $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

# Type checkers find packages by folder, and the three folders install under `footfall`.
build/types/footfall:
	mkdir -p $@
	for package in adapters core events; do ln -s ../../../$$package $@/$$package; done
