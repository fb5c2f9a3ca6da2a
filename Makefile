BUILD ?= build

.PHONY: all
all:
	cmake -S . -B $(BUILD) -G Ninja
	cmake --build $(BUILD)
