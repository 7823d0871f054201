FOUND_CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))
CONDA ?= $(FOUND_CONDA)
# GitHub's runners export CONDA as the name of a folder.
ifneq ($(shell test -d "$(CONDA)" && echo folder),)
CONDA := $(FOUND_CONDA)
endif
PYTHON ?= python3 python3.12 python3.13 python3.11
FITS := import ensurepip, sys; assert (3, 11) <= sys.version_info < (3, 14); print(sys.executable)
FOUND_PYTHON = $(shell for python in $(PYTHON); do $$python -c '$(FITS)' 2>/dev/null && break; done)
BIN := $(CURDIR)/.env/bin
EXTRAS := english,japanese,judges,pdf,lab,dev
READY := .env/.ready

.PHONY: book test test-lowest env lab lint

book: $(READY)
	@sample=$$("$(BIN)/kugiri" run --out out/sample) && published=$$("$(BIN)/kugiri" book --out out/book) && \
	printf '\nThe sample run:     %s\nThe published book: %s\n' "$$sample" "$$published"

test: $(READY)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$(BIN)/python" -m pytest -n 2 --dist loadfile --no-loadscope-reorder

# The lowest version of each dependency that pyproject.toml allows, but for PyTorch, which stays at the locked one.
TORCH ?= torch==2.13.0 --torch-backend cpu
test-lowest:
	uv venv --clear --python 3.11 out/lowest
	uv pip install --python out/lowest --resolution lowest-direct $(TORCH) --editable ".[english,japanese,judges]"
	uv pip install --python out/lowest hatchling hypothesis jupytext pip pytest pytest-xdist
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 out/lowest/bin/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(TESTS)

env: $(READY)

lab: $(READY)
	PATH="$(BIN):$$PATH" jupyter lab --ServerApp.root_dir=. --FileContentsManager.preferred_dir=notebooks

lint: $(READY)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

# `make env CONDA=` uses venv and pip even where there is a conda.
.env/bin/python:
ifeq ($(CONDA),)
	@if test -n "$(FOUND_PYTHON)"; then "$(FOUND_PYTHON)" -m venv .env; \
	else command -v uv >/dev/null && uv venv --seed --python 3.12 .env || \
	{ echo "kugiri needs Python 3.11 to 3.13 with venv. Install one, or uv or micromamba, and run make again." >&2; false; }; fi
else ifeq ($(shell uname -sm),Linux x86_64)
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/.env" --override-channels --channel conda-forge --file locks/conda-linux-64.txt
else
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/.env" --file environment.yml
endif

$(READY): constraints.txt locks/pip.txt pyproject.toml | .env/bin/python
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@
