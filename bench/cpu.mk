# `make bench`, or `make bench TABLES="stacks walk"` for some of the tables in docs/performance.md.

XSMM := .deps/xsmm
# Empty where Debian has no such package; its column is then left blank.
XSMM_LIBRARIES = $(wildcard $(XSMM)/lib/libxsmm.a $(XSMM)/lib/libxsmmnoblas.a)
LANGUAGE += -idirafter $(XSMM)/include

$(BUILD)/bench/cpu_limits.o: COMPILE += -march=native -ffp-contract=fast
$(BUILD)/bench/cpu_xsmm.o: $(XSMM_LIBRARIES)

$(BUILD)/bench/cpu.so: $(call objects,$(wildcard bench/cpu_*.c) bench/matrices.c) \
    $(INTERNALS)
	$(LINK) -shared $^ $(XSMM_LIBRARIES) $(LDLIBS) -o $@

# OpenBLAS chooses its kernel best when nothing tells it which.
.PHONY: bench
bench:
	@scripts/fetch-deps peers xsmm gmp
	@$(SUBMAKE) $(COMMAND) python $(BUILD)/bench/cpu.so
	@for script in cpu graphs semirings closure exact python commands; do \
	    env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE PYTHONPATH=.deps/peers:$(BUILD)/python \
	    python3 bench/$$script.py $(BUILD)/bench/cpu.so '$(abspath $(COMMAND))' $(TABLES) || exit; done
