PYTHON ?= python3
BIN := .venv/bin
PROPERTY_TESTS := tests/world tests/engine tests/rl tests/minds tests/system/fuzz
CHECKING_CC = $(shell command -v clang || echo cc)
ASAN = $(if $(findstring clang,$(CHECKING_CC)),libclang_rt.asan-$(shell uname -m).so,libasan.so)
SANITIZED = LD_PRELOAD=$$($(CHECKING_CC) -print-file-name=$(ASAN)) PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:abort_on_error=1 \
	UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 PYTHONPATH=$(CURDIR)/build/checked/lib $(BIN)/python

.PHONY: demo dev trainers test lint bench fuzz test-checked test-versions checked build engine

demo: build
	$(BIN)/vbattle run demo

# More workers than a small machine has cores, since many tests wait for servers.
test: dev
	$(BIN)/pytest -n 3 --dist loadgroup $(TESTS)

# In an environment of its own, for any PYTHON. With RESOLUTION=lowest-direct, the oldest libraries.
test-versions:
	$(PYTHON) -m venv --clear build/versions
	build/versions/bin/pip install -q uv
	build/versions/bin/uv pip install -q --python build/versions \
		--resolution $(or $(RESOLUTION),highest) -e ".[all]"
	VBATTLE_BUILD=none build/versions/bin/uv pip install -q --python build/versions -e ".[dev]"
	build/versions/bin/pytest -n 2 --dist loadgroup --ignore tests/gui_client/test_viewer_build.py \
		$(or $(TESTS),-m "not services and not packaging and not trainers")

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix gui_client/web run check

bench: dev build/peers/bin/python
	for name in duels melee environments episodes workers broker endpoint contest viewer commands scaling; do $(BIN)/python -m benchmarks.$$name || exit; done

fuzz: checked
	$(BIN)/pip install -q atheris
	$(SANITIZED) -m tests.system.fuzz.campaign $(FUZZ)

# The bombs' limits on time do not hold under the sanitizers.
test-checked: checked
	$(SANITIZED) -m pytest -n 2 $(or $(TESTS),$(PROPERTY_TESTS)) \
		--deselect tests/system/fuzz/test_limits.py::test_every_bomb_is_refused

# The checked build stays in a folder of its own. Clang, unlike GCC, also sees an integer cut short.
checked: dev
	CC=$(CHECKING_CC) VBATTLE_BUILD=checked \
		$(BIN)/python setup.py -q build --build-base build/checked --build-lib build/checked/lib

# With `make -j 2`, the engine is compiled while the libraries are installed.
dev: .venv/dev-installed
build: .venv/installed
dev build: engine
	-$(BIN)/python gui_client/build_page.py

# A stale extension would win the import over its edited source, so this runs before all else.
engine: .venv/compiler-installed
	$(BIN)/python setup.py -q build_ext --inplace

.venv/compiler-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q "setuptools>=77" "cython>=3.3,<4"
	@echo "Compiling the engine, which takes about a minute..."
	touch $@

.venv/installed: .venv/compiler-installed
	VBATTLE_BUILD=none $(BIN)/pip install -q --no-build-isolation -e ".[all]"
	touch $@

.venv/dev-installed: .venv/compiler-installed
	VBATTLE_BUILD=none $(BIN)/pip install -q --no-build-isolation -e ".[dev]"
	touch $@ .venv/installed

# PyTorch and the trainers are large, so `make test` skips their tests until this is made.
trainers: .venv/trainers-installed
.venv/trainers-installed: .venv/dev-installed tests/rl/requirements.txt examples/requirements.txt
	$(BIN)/pip install -q -r tests/rl/requirements.txt
	touch $@

build/peers/bin/python:
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install -q -r benchmarks/peers-requirements.txt
