# A thin front for CMake. Each target first installs what it needs and the machine lacks.
BUILD ?= build
CMAKE_FLAGS ?=
PREFIX ?= /usr/local
AERODOCK = $(BUILD)/aerodock
PYTHON = $(BUILD)/venv/bin/python

.PHONY: all command demo reproduce test test-browser test-cfd test-embedded test-install fuzz settings-page install clean

all: command
	@cmake --build $(BUILD) --target aerodock_shared aerodock_flight

command:
	@scripts/setup build
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build $(BUILD) --target aerodock

demo: command
	$(AERODOCK) run recovery-straight --out $(BUILD)/demo/recovery --force
	@echo
	$(AERODOCK) run landing-slow --out $(BUILD)/demo/landing --force
	@echo
	@echo "Open the reports in a browser:"
	@echo "  $(abspath $(BUILD))/demo/recovery/report.html"
	@echo "  $(abspath $(BUILD))/demo/landing/report.html"

reproduce: command
	@scripts/setup reproduce $(BUILD)/venv
	$(PYTHON) scripts/reproduce/reproduce.py $(AERODOCK) $(BUILD)/reproduce --force

test: all
	@scripts/setup test $(BUILD)/venv
	@cmake --build $(BUILD)
	cd $(BUILD) && ctest --parallel $$(nproc) --output-on-failure
	AERODOCK=$(AERODOCK) $(PYTHON) -m pytest --numprocesses $$(nproc)

test-browser: all
	@scripts/setup test $(BUILD)/venv
	@scripts/setup browser $(BUILD)/venv
	AERODOCK=$(AERODOCK) $(PYTHON) -m pytest tests/cli/report_in_browser.py

test-cfd: all
	@scripts/setup cfd
	@scripts/setup test $(BUILD)/venv
	AERODOCK=$(AERODOCK) $(PYTHON) -m pytest --capture=no tests/cli/real_openfoam.py

test-embedded: all
	@scripts/setup embedded
	@cmake --build $(BUILD) --target record
	python3 scripts/check_flight.py $(BUILD)

test-install: all
	@scripts/setup install
	python3 scripts/check_install.py $(BUILD)

FUZZ_SECONDS ?= 600
fuzz:
	@scripts/setup build
	@scripts/setup fuzz
	@CC=clang-22 cmake -S . -B $(BUILD)-fuzz -G Ninja --log-level=WARNING -DAERODOCK_FUZZ=ON
	@cmake --build $(BUILD)-fuzz --target fuzz_targets
	tests/fuzz/run $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

settings-page: all
	$(AERODOCK) settings > $(BUILD)/settings.md
	mv $(BUILD)/settings.md docs/settings.md

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

clean:
	cmake --build $(BUILD) --target clean
