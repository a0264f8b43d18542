# `make sim` builds the stand-in driver and cuBLAS that docs/simulator.md describes.

SIM_OBJECTS := $(call objects,$(wildcard tests/sim/*/*.c))
SIM_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/sim/test_*.c))
SIM_CUBLAS := $(BUILD)/sim/libcublas.so.13 $(BUILD)/sim/libcublas.so.12
SIM_NVRTC ?= $(firstword $(wildcard $(CUDA_HOME)/lib*/libnvrtc.so.1? \
    $(CUDA_HOME)/lib/*-gnu/libnvrtc.so.1?))

.PHONY: sim
sim: $(BUILD)/sim/libcuda.so.1 $(SIM_CUBLAS)

# The interpreter's loops over 32 lanes need this machine's vector and FMA instructions.
$(SIM_OBJECTS): COMPILE += -O3 -march=native -fno-math-errno -fno-trapping-math \
    -fno-semantic-interposition

# nodelete: the counters and the leak check outlive a dlclose.
$(BUILD)/sim/libcuda.so.1: $(SIM_OBJECTS) tests/sim/exports.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread $(SIM_OBJECTS) -lm -o $@ \
	    -Wl,-soname,libcuda.so.1,-z,nodelete,--version-script,tests/sim/exports.map

# One library under three names, so that cuBLAS shares the driver's streams and memory.
$(SIM_CUBLAS): | $(BUILD)/sim/libcuda.so.1
	ln -sf libcuda.so.1 $@

# The run path is of the old kind, which NVRTC inherits to find its builtins.
$(SIM_TESTS): %: %.o $(call objects,tests/sim/rig.c tests/support/check.c) | sim
	$(LINK) $^ $(BUILD)/sim/libcuda.so.1 $(SIM_NVRTC) $(LDLIBS) -o $@ \
	    -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../../sim',-rpath,'$(abspath $(dir $(SIM_NVRTC)))'
