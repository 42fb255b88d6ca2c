TABLES := $(addprefix table-,main ablations swords rewordings editing watermark recovery false-alarms reading schemes tracing)
.PHONY: demo bench test acceptance space style quality lexicon habits paraphraser paraphraser-curve rankers score exchange-table gate \
	marking-gate keyed-table \
	faithfulness \
	$(TABLES) table-documents table-pictures table-training-memory table-paraphrase-augmentation table-few-shot

PYTHON ?= python3
VENV ?= .venv
# The folder that holds ls07/, coinco/, swords/ and novels/; docs/results.md says where each is published.
DATA ?= ../shared/data
TORCH ?= torch==2.13.0
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu
# A file in training/launch.
LAUNCHER ?= $(shell nvidia-smi >/dev/null 2>&1 && echo one-gpu || echo cpu)

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
LAUNCH = $(BIN)/accelerate launch --config_file training/launch/$(LAUNCHER).yaml \
	training/train_paraphraser.py training/configs/paraphraser.yaml $(if $(filter cpu,$(LAUNCHER)),--use_cpu)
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

# The tests' matrices are small, so two processes get more from two cores than two threads do. One test
# does use two threads, and they must not spin while they wait for a core.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive $(BIN)/python -m pytest -n 2 --dist loadfile $(PYTEST_ARGS)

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
	sed -n '/^install_requires/,/^$$/s/^ \{1,\}//p; /^ocr =/,/^[a-z]/s/^ \{1,\}//p' setup.cfg > dist/space/requirements.txt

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
	$(BIN)/python -m training.rewordings.count_swaps --data $(DATA)

# PARABANK names ParaBank 2, or any other pairs, as a further source. Run it again to resume.
paraphraser: $(INSTALLED)
	$(BIN)/python -m training.rewordings.pairs runs/paraphraser-pairs.jsonl --data $(DATA)
	$(LAUNCH) --data runs/paraphraser-pairs.jsonl $(PARABANK) --benchmarks $(DATA) $(TRAIN_ARGS)
	$(BIN)/python -m training.ship_paraphraser runs/paraphraser

# Smaller runs, to set beside the one above.
CURVE := $(addprefix runs/sources-,750-no-coinco 750 3000-no-coinco)
runs/sources-%/config.json: | $(INSTALLED)
	$(BIN)/python -m training.rewordings.pairs $(@D).jsonl --data $(DATA) \
		--sources $(subst -no-coinco, --without-coinco,$*)
	$(LAUNCH) --data $(@D).jsonl --output_dir $(@D) --eval_strategy no --validation_pairs 1

paraphraser-curve: $(addsuffix /config.json,$(CURVE))
	$(BIN)/python -m training.rewordings.curve $(CURVE) runs/paraphraser --data $(DATA) --plot docs/data-curve.png \
		$(TABLE_ARGS)

rankers: $(INSTALLED)
	$(BIN)/python -m training.fit_rankers --data $(DATA) $(RANKER_ARGS)

exchange-table: $(INSTALLED)
	mkdir -p .cache
	$(BIN)/python -m training.build_exchange_table .cache/exchange.tsv.gz
	$(BIN)/python -m training.build_exchange_words .cache/exchange-2-words.tsv.gz

gate: $(INSTALLED)
	$(BIN)/python -m training.editing.vetted
	$(BIN)/python -m training.editing.fit_gate --data $(DATA) --plot docs/strengths.png

marking-gate: $(INSTALLED)
	$(BIN)/python -m training.keyed.merge_swaps
	$(BIN)/python -m training.keyed.fit_gate --data $(DATA)

keyed-table: $(INSTALLED)
	mkdir -p .cache
	$(BIN)/python -m training.keyed.build_table .cache/keyed.tsv.gz --data $(DATA)

faithfulness: $(INSTALLED)
	$(BIN)/python -m training.faithfulness.fit --data $(DATA) --dtype bfloat16 $(TABLE_ARGS)

score: $(INSTALLED)
	$(BIN)/python -m evaluation.score --data $(DATA) $(SCORE_ARGS)

# The tables of docs/results.md.
$(TABLES): table-%: $(INSTALLED)
	$(BIN)/python -m evaluation.tables.$(subst -,_,$*) --data $(DATA) $(TABLE_ARGS)

# The tables of docs/results-paraphrasing.md: one for each script in evaluation/paraphrasing.
table-paraphrase-%: $(INSTALLED)
	$(BIN)/python -m evaluation.paraphrasing.$(subst -,_,$*) --data $(DATA) $(TABLE_ARGS)

table-documents table-pictures: table-%: $(INSTALLED)
	$(BIN)/python -m evaluation.tables.$* --data $(DATA) $(TABLE_ARGS)

# These two tables train models.
table-paraphrase-augmentation: $(INSTALLED)
	$(BIN)/python -m training.augmentation --data $(DATA) $(TABLE_ARGS)

table-training-memory: $(INSTALLED)
	$(BIN)/python -m training.measure_memory $(TABLE_ARGS)

# It downloads NLTK's WordNet and tagger, unless NLTK_DATA names a folder that has them.
table-few-shot: $(INSTALLED)
	$(BIN)/pip install -q -e ".[baselines]"
	$(BIN)/python -m training.few_shot --data $(DATA) $(TABLE_ARGS)
