PYTHON ?= python3
VENV := functions/venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
INSTALL := $(BIN)/pip install --quiet --constraint requirements-lock.txt
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --no-annotate --custom-compile-command 'make lock'
PYTHON_TESTS := $(patsubst tests/%/,test-%,$(sort $(dir $(wildcard tests/*/test_*.py))))

# Each emulated function is a separate process, and would compile its source again without cached bytecode.
unexport PYTHONDONTWRITEBYTECODE
# Test emulators are too short-lived to benefit from the JVM's optimising compiler.
test-%: export JAVA_TOOL_OPTIONS := -XX:TieredStopAtLevel=1 -XX:+UseSerialGC

.PHONY: dev test setup lint lint-python lint-web $(PYTHON_TESTS) test-web bench torture format lock

dev: $(INSTALLED)
	@exec $(BIN)/dibs dev

# A directory of Python tests keeps about one core busy. The browser tests need both.
test: lint
	$(MAKE) --jobs=2 $(PYTHON_TESTS)
	$(MAKE) test-web

setup: $(INSTALLED)
	$(BIN)/dibs setup

lint: setup
	$(MAKE) --jobs=2 lint-python lint-web

lint-python: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy functions hatch_build.py bench torture tools examples

lint-web:
	cd web && npm run check

$(PYTHON_TESTS): test-%: $(INSTALLED)
	$(BIN)/pytest --quiet tests/$*

test-web: $(INSTALLED)
	$(BIN)/dibs exec -- sh -c 'cd web && npm test'

bench: $(INSTALLED)
	$(INSTALL) --group bench
	$(BIN)/python -m bench $(ARGS)

torture: $(INSTALLED)
	$(BIN)/python -m torture $(ARGS)

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Pins the latest versions that pyproject.toml allows: first for development, then the subset that is deployed.
lock: $(INSTALLED)
	$(COMPILE) --upgrade --extra testing --group dev --group bench --output-file requirements-lock.txt
	$(COMPILE) --upgrade --constraints requirements-lock.txt --no-emit-package cronsim --output-file functions/requirements.txt

$(INSTALLED): pyproject.toml requirements-lock.txt
	@$(PYTHON) -c 'import sys; sys.exit("Dibs requires Python 3.15. Try: make PYTHON=python3.15" if sys.version_info[:2] != (3, 15) else 0)'
	test -x $(BIN)/pip -a -x $(BIN)/python3.15 || $(PYTHON) -m venv --clear $(VENV)
	$(INSTALL) --editable '.[testing]' --group dev
	@touch $@
