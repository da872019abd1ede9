PYTHON ?= python3
BIN := .venv/bin
PAGE_TOOLS := tests/viewer/node_modules

.PHONY: demo test test-lowest check bench

demo: .venv/.core
	$(BIN)/footfall demo

test: .venv/.dev $(if $(shell command -v npm),$(PAGE_TOOLS))
	$(BIN)/pytest

# A quick suite on the lowest version of each library that pyproject.toml allows.
test-lowest: build/lowest/.ready
	build/lowest/bin/pytest -q tests/core tests/events tests/fixtures tests/maps tests/stores/test_contract.py \
		tests/server/test_http.py tests/server/test_schema.py tests/cli/test_playing.py tests/cli/test_auditing.py

build/lowest/.ready: pyproject.toml
	$(PYTHON) -m venv --clear build/lowest
	grep -oE '[a-z-]+(\[[a-z]+\])?>=[0-9.]+' $< | sed -E 's/\[.*\]//; s/>=/==/' | grep -v setuptools >build/lowest/versions
	build/lowest/bin/pip install --quiet --constraint build/lowest/versions --editable '.[tiled,postgres,server,dask]' \
		httpx hypothesis jsonschema fastapi pytest
	touch $@

check: .venv/.dev build/types/footfall $(PAGE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=build/types $(BIN)/lint-imports --no-cache
	$(PAGE_TOOLS)/.bin/biome ci --error-on-warnings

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

$(PAGE_TOOLS): tests/viewer/package.json
	npm install --silent --no-package-lock --prefix $(@D)
	touch $@

# Type checkers find packages by folder, and the three folders install under `footfall`.
build/types/footfall:
	mkdir -p $@
	for package in adapters core events; do ln -s ../../../$$package $@/$$package; done
