PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint

demo: RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)
demo: .venv/installed
	@$(BIN)/snakelab train rays-tuned --time 40s --out $(RUN)
	@$(BIN)/snakelab watch $(RUN) --gif $(RUN)/game.gif --seed 0
	@$(BIN)/snakelab plot $(RUN) --out $(RUN)/curve.png
	@echo
	@echo "Open $(RUN)/game.gif and $(RUN)/curve.png. Then try:"
	@echo "  source .venv/bin/activate"
	@echo "  snakelab watch $(RUN)"
	@echo "  snakelab play"
	@echo "  snakelab list"

test: .venv/installed-dev
	$(BIN)/python -m pytest

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "snakelab needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing snakelab in .venv..."
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the test tools in .venv..."
	@$(INSTALL) --editable ".[dev,sb3]"
	@touch $@
