# `make bench` times the CPU beside its peers; `make gpu-check` tests and times a GPU.

-include bench/cpu.mk

$(BUILD)/bench/gpu: $(call objects,$(wildcard bench/gpu*.c) bench/matrices.c bench/sparse_baseline.c) \
    $(INTERNALS)
	$(LINK) $^ $(LDLIBS) -o $@
