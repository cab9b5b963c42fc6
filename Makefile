# A thin front for CMake and scripts/. Plain `make` leaves an optimised build/tickscope.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
# Several sources to a compiler run: a whole build takes a third of the time, one edit longer.
UNITY ?= ON
SECONDS_EACH ?= 60
# Unoptimised, the sanitized build takes a fraction of the time. Long fuzzing is better with -O1.
SANITIZE_FLAGS ?= -O0 -gline-tables-only
PROFILES ?= 2000
LOGS ?= $(BUILD)/bench-logs
GENERATOR = $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))
CONFIGURE = cmake -S . -B $(BUILD) $(GENERATOR) --log-level=WARNING -DCMAKE_UNITY_BUILD=$(UNITY) \
            -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 $(CMAKE_FLAGS)
export TICKSCOPE_BUILD = $(abspath $(BUILD))

.PHONY: all deps demo test goldens test-nodes test-fleet sanitized-build sanitize fuzz lint bench bench-package package portable \
        test-wine test-qemu test-aarch64 test-i686 clean

all: deps
	@$(CONFIGURE)
	@cmake --build $(BUILD) -j $(JOBS)

deps:
	@scripts/install-deps build

demo: all
	@scripts/install-deps demo
	@rm -rf $(BUILD)/demo
	$(BUILD)/tickscope run -o $(BUILD)/demo -- node examples/slow-shop.js

test:
	@scripts/install-deps test
	@$(MAKE) --no-print-directory all CMAKE_FLAGS='-DTICKSCOPE_TESTS=ON $(CMAKE_FLAGS)'
	ctest --test-dir $(BUILD) --output-on-failure
	node --test-reporter=spec tests/golden/golden.test.mjs
	scripts/e2e-tests

goldens: all
	UPDATE_GOLDENS=1 node --test-reporter=spec tests/golden/golden.test.mjs

test-nodes: all
	@scripts/install-deps test
	scripts/test-nodes 20 22 24 26

test-fleet: all
	@scripts/install-deps fleet
	PYTHONPATH=fleet python3 -B -m unittest discover -s tests/fleet
	TICKSCOPE_FLEET_PROFILES=$(PROFILES) scripts/e2e-tests tests/fleet/fleet.test.mjs

sanitized-build:
	@scripts/install-deps test lint
	@CC=clang CXX=clang++ cmake -S . -B build-sanitize -G Ninja --log-level=WARNING \
	    -DCMAKE_BUILD_TYPE=Checked -DCMAKE_CXX_FLAGS_CHECKED='$(SANITIZE_FLAGS)' \
	    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=32 -DTICKSCOPE_WERROR=ON \
	    -DTICKSCOPE_TESTS=ON -DTICKSCOPE_FUZZ=ON -DTICKSCOPE_SANITIZE=address,undefined
	@cmake --build build-sanitize -j $(JOBS) --target unit-tests fuzzers

sanitize: sanitized-build
	seq 0 $$(($(JOBS) - 1)) | xargs -P $(JOBS) -I {} env GTEST_TOTAL_SHARDS=$(JOBS) GTEST_SHARD_INDEX={} \
	    build-sanitize/unit-tests --gtest_brief=1
	@CC=clang CXX=clang++ cmake -S . -B build-tsan -G Ninja --log-level=WARNING \
	    -DCMAKE_BUILD_TYPE=Checked -DCMAKE_CXX_FLAGS_CHECKED='$(SANITIZE_FLAGS)' \
	    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=32 -DTICKSCOPE_TESTS=ON -DTICKSCOPE_SANITIZE=thread
	@cmake --build build-tsan -j $(JOBS) --target sampler-tests unit-tests
	build-tsan/sampler-tests --gtest_brief=1
	build-tsan/unit-tests --gtest_brief=1 --gtest_filter='Parallel*'

fuzz: sanitized-build
	scripts/fuzz build-sanitize $(SECONDS_EACH)

lint: sanitized-build
	@scripts/install-deps fleet
	scripts/lint build-sanitize

bench: all
	@scripts/install-deps test bench
	@$(if $(filter file,$(origin LOGS)),bench/record-logs $(LOGS))
	@failed=; for name in import jobs diff viewer merge formats sampler run-overhead store compare attach; do \
	    case $$name in import | jobs | viewer) logs=$(LOGS) ;; *) logs= ;; esac; \
	    echo "node bench/$$name.mjs $(BUILD) $$logs"; \
	    node bench/$$name.mjs $(BUILD) $$logs || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "Missed a bar or failed:$$failed" >&2; exit 1; }

bench-package: package
	@$(if $(filter file,$(origin LOGS)),bench/record-logs $(LOGS))
	node bench/builds.mjs $(BUILD) $(LOGS)

package: all
	@scripts/install-deps package
	@cmake --build $(BUILD) -j $(JOBS) --target tickscope-static
	JOBS=$(JOBS) scripts/build-cross aarch64 tickscope-static
	JOBS=$(JOBS) scripts/build-wasm
	@rm -rf $(BUILD)/packages && mkdir $(BUILD)/packages
	packaging/npm/build $(BUILD) $(BUILD)/packages
	packaging/deb/build $(BUILD) $(BUILD)/packages
	packaging/licences --portable | node packaging/page/build.mjs build-wasm $(BUILD)/packages/tickscope.html
	@ls $(BUILD)/packages/*

test-wine: package
	scripts/test-wine

test-qemu: package
	scripts/e2e-tests tests/packages/qemu.test.mjs

portable:
	JOBS=$(JOBS) scripts/check-portable

test-aarch64 test-i686: test-%: all
	JOBS=$(JOBS) scripts/test-cross $*

clean:
	rm -rf build build-* dist
