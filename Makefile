PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs bench

demo: .venv/.installed
	$(BIN)/inertia demo

# The workers already fill the cores, and BLAS threads that wait for a core slow them all.
# Many tests start a new Python, which is slow without cached bytecode.
test: .venv/.installed-dev
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist loadgroup

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx --yes @biomejs/biome@2.6.8 ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/python -m tests.check_docs_types
	$(BIN)/lint-imports

docs: .venv/.installed-dev
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/python -m docs._site

bench: .venv/.installed-bench
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	touch $@
