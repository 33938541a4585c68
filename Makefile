PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint tasks

install: .venv/installed

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@

demo: install
	$(BIN)/lm_eval --tasks slender_demo --num_fewshot 3 --model slender \
		--model_args pretrained=HuggingFaceTB/SmolLM2-360M-Instruct

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# After adding or changing a built-in dataset.
tasks: install
	$(BIN)/python -m slender_tasks.harness.task_files
