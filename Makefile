# A thin front for CMake and scripts/. Plain `make` leaves an optimised build/tickscope.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
GENERATOR = $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))
CONFIGURE = cmake -S . -B $(BUILD) $(GENERATOR) --log-level=WARNING $(CMAKE_FLAGS)
export TICKSCOPE_BUILD = $(abspath $(BUILD))

.PHONY: all deps demo test lint bench clean

all: deps
	@$(CONFIGURE)
	@cmake --build $(BUILD) -j $(JOBS)

deps:
	@scripts/install-deps build

demo: all
	@scripts/install-deps demo
	@mkdir -p $(BUILD)/demo
	node --prof --no-logfile-per-isolate --logfile=$(BUILD)/demo/v8.log examples/slow-shop.js
	$(BUILD)/tickscope $(BUILD)/demo/v8.log

test:
	@scripts/install-deps test
	@$(MAKE) --no-print-directory all CMAKE_FLAGS='-DTICKSCOPE_TESTS=ON $(CMAKE_FLAGS)'
	ctest --test-dir $(BUILD) --output-on-failure
	scripts/e2e-tests

lint:
	@scripts/install-deps test lint
	scripts/lint

bench: all
	@scripts/install-deps bench
	node bench/import.mjs $(BUILD) $(LOGS)

clean:
	rm -rf build build-*
