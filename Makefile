# Each target makes the virtual environment that it needs.
PYTHON ?= python3
export STYLESCAPE_DATA

.PHONY: demo test lint wheel bench

demo: .venv/ready
	.venv/bin/stylescape demo -o demo-study

test: .venv-dev/ready
	.venv-dev/bin/pytest -q -n auto --dist loadfile

lint: .venv-dev/ready
	.venv-dev/bin/ruff check
	.venv-dev/bin/ruff format --check
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports
	npm install --no-package-lock --no-audit --no-fund
	npm run check

wheel: .venv-dev/ready
	rm -rf dist
	.venv-dev/bin/python -m build --wheel

bench: .venv-dev/ready
	.venv-dev/bin/python -m benchmarks $(ONLY)

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install -q -e .
	touch $@

.venv-dev/ready: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/python -m pip install -q -e ".[test,lint]"
	touch $@
