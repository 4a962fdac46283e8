# Every target sets up what it needs, in .venv. `make PYTHON=python3.12 ...` picks a Python.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
PIN := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 \
	--no-header --no-annotate --quiet

.PHONY: install run demo test lint soak bench catalogues pins

run: install
	@exec $(BIN)/birdtable run

install: .venv/has-bot
	@$(BIN)/birdtable compile

demo: .venv/has-demo
	@exec $(BIN)/birdtable demo

test: .venv/has-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: .venv/has-dev
	$(BIN)/python -m benchmarks.soak --kills 200 --parallel 4 --events
	$(BIN)/python -m benchmarks.tournament.kills --kills 40
	$(BIN)/python -m benchmarks.matchmaking.kills
	$(BIN)/python -m benchmarks.slow --compile
	TEST_LONG=1 $(BIN)/pytest -q -n auto -m long
	TEST_LONG=1 TEST_SEEDS=40 TEST_STEPS=400 TEST_GAMES=1000 $(BIN)/pytest -q -n auto \
		tests/discord/test_anything_goes.py tests/discord/test_leaks.py
	TEST_LONG=1 TEST_ROUNDS=12 $(BIN)/pytest -q -n auto tests/discord/test_whatever_is_refused.py

bench: .venv/has-dev
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.memory

catalogues: .venv/has-bot
	$(BIN)/python -m scripts.catalogues $(NEW)

# constraints.txt pins everything, tools included. requirements.txt has only what the bot needs.
pins: .venv/has-bot
	$(BIN)/python -m pip install --quiet uv
	$(PIN) --all-extras --output-file constraints.txt
	$(PIN) --extra postgres --constraint constraints.txt --output-file requirements.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Birdtable needs Python 3.11 or newer." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-bot: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[postgres]'
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[postgres,$*]'
	@touch $@ .venv/has-bot
