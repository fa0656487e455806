PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PAGE := src/snakelab/server/page/index.html
NPM := cd web && PATH="$(CURDIR)/$(BIN):$$PATH" npm --silent
TYPES := $(BIN)/python -m snakelab.server.schema | ($(NPM) run types)

.PHONY: demo lab gallery test test-lowest lint types records speed

demo: RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)
demo: STEPS := 16000000
demo: .venv/installed
	@$(BIN)/snakelab train ppo --board 6x6 --steps $(STEPS) --out $(RUN)
	@$(BIN)/snakelab watch $(RUN) --gif $(RUN)/game.gif --seed 0
	@$(BIN)/snakelab plot $(RUN) --out $(RUN)/curve.png
	@echo
	@echo "Open $(RUN)/game.gif and $(RUN)/curve.png. Then try:"
	@echo "  make lab                          watch and train in the browser"
	@echo "  source .venv/bin/activate"
	@echo "  snakelab watch perfect            a solver that never loses"
	@echo "  snakelab play"

lab: .venv/installed $(PAGE)
	$(BIN)/snakelab serve

gallery: OUT := gallery
gallery: .venv/installed $(PAGE)
	$(BIN)/python docs/make_gallery.py $(OUT)

test: .venv/installed-dev $(PAGE)
	$(NPM) test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# The quick tests, with the oldest release of each dependency that pyproject.toml allows.
test-lowest: LOWEST := .venv/lowest
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(BIN)/python --resolution lowest-direct --extra sb3 --extra onnx pyproject.toml > $(LOWEST)/lowest.txt
	grep -E '^torch==' constraints.txt > $(LOWEST)/torch.txt
	grep -vE '^(torch|triton|nvidia|cuda)' $(LOWEST)/lowest.txt > $(LOWEST)/pins.txt
	$(BIN)/python -m pip --python $(LOWEST)/bin/python install --quiet --constraint $(LOWEST)/pins.txt --constraint $(LOWEST)/torch.txt \
		--editable ".[sb3,onnx]" httpx hypothesis playwright psutil pytest
	$(LOWEST)/bin/python -m pytest -m "not slow" -W "ignore::DeprecationWarning"

lint: .venv/installed-dev $(PAGE)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run lint
	$(TYPES) | diff web/src/protocol.ts -

records: .venv/installed
	$(BIN)/python benchmarks/records.py

speed: .venv/installed-dev $(PAGE)
	$(BIN)/python benchmarks/speed.py $(if $(PEERS),--peers $(PEERS)) $(if $(WRITE),--write)

types: .venv/installed $(PAGE)
	$(TYPES) > web/src/protocol.ts

$(PAGE): web/package-lock.json $(wildcard web/*.html web/vite.* web/src/*.* web/src/*/*) | .venv/installed
	@echo "Building the lab's page..."
	@$(BIN)/python web/build.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "snakelab needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing snakelab in .venv..."
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the test tools in .venv..."
	@$(INSTALL) --editable ".[dev]"
	@touch $@
