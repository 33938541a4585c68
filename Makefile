PYTHON ?= python3
BIN := .venv/bin
# Some mirrors of the Hub ask for a wait of years, which overflows the timer of httpcore2 2.19. A day is as good.
export HF_HUB_ETAG_TIMEOUT := $(if $(HF_HUB_ETAG_TIMEOUT),86400,10)

.PHONY: install demo test test-quick test-lowest test-vllm lint tasks

install: .venv/installed

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --requirement requirements-dev.txt --editable .
	touch $@

demo: install
	$(BIN)/lm_eval --tasks slender_demo_inline_grounded --num_fewshot 12 --model slender \
		--model_args pretrained=HuggingFaceTB/SmolLM2-360M-Instruct

# A process for each core, and so one thread for each process.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test: install
	$(PYTEST)

test-quick: install
	$(PYTEST) tests/adding tests/corpora tests/scoring tests/reporting

# With the lowest versions of transformers, llguidance and openai that the package allows.
# There the default attention ignores Gemma 2's soft cap, so the self-check hands that model over.
test-lowest: install
	.ci/install-servers lowest
	PYTHONPATH=.tools/lowest $(PYTEST) tests/formats/test_grammars.py tests/decoding/test_replies.py \
		tests/decoding/test_packed.py tests/harness/test_task.py tests/backends/test_servers.py \
		tests/backends/test_templates.py -k "not gold_answers_are and not gemma2"

test-vllm: install
	.ci/install-servers vllm
	$(BIN)/python -m pytest -m vllm

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# After adding or changing a built-in dataset.
tasks: install
	$(BIN)/python -m slender_tasks.harness.task_files
