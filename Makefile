TABLES := $(addprefix table-,main ablations trial swords fine-tuning watermark recovery false-alarms reading schemes tracing)
.PHONY: demo bench test acceptance space style quality lexicon habits rankers exchange-table keyed-table gate \
	$(TABLES) table-documents table-training-memory

PYTHON ?= python3
VENV ?= .venv
# The folder that holds ls07/, coinco/, swords/ and novels/; docs/results.md says where each is published.
DATA ?= ../shared/data
TORCH ?= torch==2.13.0
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
SOURCE := paralsw training evaluation docs/demo hub_cards

# On Linux the ordinary torch wheel brings gigabytes of CUDA libraries. Without a GPU, take a CPU build from
# wherever pip already looks, or else from PyTorch's own index.
$(INSTALLED): setup.cfg
	$(PYTHON) -m venv $(VENV)
	if [ "$$(uname)" != Linux ] || nvidia-smi >/dev/null 2>&1; then $(BIN)/pip install -q "$(TORCH)"; \
	else $(BIN)/pip install -q "$(TORCH)+cpu" 2>/dev/null \
		|| $(BIN)/pip install -q "$(TORCH)" --index-url $(TORCH_CPU_INDEX); fi
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

demo: $(INSTALLED)
	$(BIN)/python docs/demo/run.py

test: $(INSTALLED)
	$(BIN)/python -m pytest $(PYTEST_ARGS)

# Three clean installs that each run the README, and the page's flows in the `chromium` on PATH.
acceptance: $(INSTALLED)
	$(BIN)/python -m pytest tests/acceptance $(PYTEST_ARGS)

# A folder to upload as a Hugging Face Space. It holds the package, which is not on PyPI.
space:
	rm -rf dist/space
	mkdir -p dist/space
	tar -c --exclude=__pycache__ paralsw LICENSE NOTICE | tar -x -C dist/space
	cp hub_cards/space.md dist/space/README.md
	cp hub_cards/space_app.py dist/space/app.py
	sed -n '/^install_requires/,/^$$/s/^ \{1,\}//p' setup.cfg > dist/space/requirements.txt

style: $(INSTALLED)
	$(BIN)/ruff format $(SOURCE) tests
	$(BIN)/ruff check --fix $(SOURCE) tests

quality: $(INSTALLED)
	$(BIN)/ruff check $(SOURCE) tests
	$(BIN)/ruff format --check $(SOURCE) tests
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy $(SOURCE)

bench: $(INSTALLED)
	$(BIN)/python -m evaluation.bench --data $(DATA) $(BENCH_ARGS)

# What ships in paralsw/data.
lexicon: $(INSTALLED)
	$(BIN)/python -m training.build_lexicon

habits: $(INSTALLED)
	$(BIN)/python -m training.count_habits --data $(DATA)

rankers: $(INSTALLED)
	$(BIN)/python -m training.fit_rankers --data $(DATA)

exchange-table: $(INSTALLED)
	mkdir -p .cache
	$(BIN)/python -m training.build_exchange_table .cache/exchange.tsv.gz

keyed-table: $(INSTALLED)
	mkdir -p .cache
	$(BIN)/python -m training.keyed.build_table .cache/keyed.tsv.gz --data $(DATA)

gate: $(INSTALLED)
	$(BIN)/python -m training.keyed.fit_gate --data $(DATA) --plot docs/strengths.png

# The tables of docs/results.md.
$(TABLES): table-%: $(INSTALLED)
	$(BIN)/python -m evaluation.tables.$(subst -,_,$*) --data $(DATA) $(TABLE_ARGS)

# The tables of docs/results-paraphrasing.md: one for each script in evaluation/paraphrasing.
table-paraphrase-%: $(INSTALLED)
	$(BIN)/python -m evaluation.paraphrasing.$(subst -,_,$*) --data $(DATA) $(TABLE_ARGS)

table-documents: $(INSTALLED)
	$(BIN)/python -m tests.documents.scaling --data $(DATA)

table-training-memory: $(INSTALLED)
	$(BIN)/python -m evaluation.tables.training_memory $(TABLE_ARGS)
