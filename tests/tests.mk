# `make test`, `make gpu-check` and `make lint`. Each tests/test_*.c is a program of its own:
#   make sim build/tests/test_walk && LD_LIBRARY_PATH=build/sim build/tests/test_walk [WORD]

comma := ,
LANGUAGE += -Itests
SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))
SUBMAKE = $(MAKE) -s --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

$(BUILD)/tests/test_%: $(BUILD)/tests/test_%.o $(SUPPORT) $(call objects,$(IO_SOURCES)) \
    $(INTERNALS)
	$(LINK) $^ $(LDLIBS) -o $@

WRAP_ALLOCATOR := $(addprefix -Wl$(comma)--wrap=,malloc calloc realloc aligned_alloc strdup)
$(BUILD)/tests/test_failure: $(BUILD)/tests/failing_allocator.o
$(BUILD)/tests/test_failure: LDLIBS += $(WRAP_ALLOCATOR)

$(BUILD)/tests/failing_command: $(call objects,$(CLI_SOURCES) $(IO_SOURCES) tests/failing_allocator.c) \
    $(INTERNALS)
	$(LINK) $^ $(LDLIBS) $(WRAP_ALLOCATOR) -o $@

# These spend their time in NVRTC and the simulator, which the sanitizers have nothing to say about.
HEAVY := $(addprefix $(BUILD)/tests/,test_cuda_compile test_cuda_counts test_cuda_sass \
    test_cuda_sparse_counts)
# The slowest of the rest go first, so that no core is left idle at the end.
SLOW := $(addprefix $(BUILD)/tests/,test_semirings test_kernels)
LIGHT := $(SLOW) $(filter-out $(HEAVY) $(SLOW),$(TESTS))
SANITIZED := $(BUILD)/sanitized
SANITIZERS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test test-programs test-plain test-sanitized gpu-check rehearsal lint
test:
	@scripts/fetch-deps cuda cuda12 nvdisasm archive gmp
	@$(SUBMAKE) test-plain
	@$(SUBMAKE) rehearsal test-install
	@$(SUBMAKE) test-mpi
	@$(SUBMAKE) test-sanitized

test-programs: $(COMMAND) $(TESTS) $(SIM_TESTS) $(BUILD)/tests/failing_command

# $(call simulated,BUILD,COMMAND): the environment of a test run. Both builds share one cache.
simulated = LD_LIBRARY_PATH='$(abspath $(BUILD))'/sim MATPOW_REQUIRE_GPU=1 \
    MATPOW_CACHE='$(abspath $(BUILD))'/cache MATPOW_COMMAND='$(abspath $(2))' \
    PATH="$(abspath .deps/nvdisasm/nvidia/cu13/bin):$$PATH" \
    MATPOW_FAILING_COMMAND='$(abspath $(1))'/tests/failing_command \
    $(if $(wildcard .deps/cuda12/lib/python3/site-packages),MATPOW_CUDA12_ENV='$(abspath .deps/cuda12)')

test-plain: test-programs sim
	@$(call simulated,$(BUILD),$(COMMAND)) scripts/run-tests $(HEAVY) $(LIGHT) $(SIM_TESTS)

test-sanitized: sim
	@$(SUBMAKE) BUILD=$(SANITIZED) COMMAND=$(SANITIZED)/matpow_gpu CFLAGS='$(SANITIZERS)' test-programs
	@$(call simulated,$(SANITIZED),$(SANITIZED)/matpow_gpu) \
	    scripts/run-tests $(LIGHT:$(BUILD)/%=$(SANITIZED)/%)
	@LD_LIBRARY_PATH=$(SANITIZED)/sim scripts/run-tests $(SIM_TESTS:$(BUILD)/%=$(SANITIZED)/%)

GPU_TESTS := $(filter-out %_failure $(BUILD)/tests/test_io_% $(BUILD)/tests/test_cpu%,$(LIGHT))
gpu-check:
	@$(SUBMAKE) $(COMMAND) $(GPU_TESTS) $(BUILD)/bench/gpu
	@scripts/gpu-check $(BUILD) '$(abspath $(COMMAND))' $(GPU_TESTS)

# test-plain has run the other programs in the simulator already.
rehearsal: $(COMMAND) $(BUILD)/tests/test_walk $(BUILD)/bench/gpu sim
	@LD_LIBRARY_PATH=$(BUILD)/sim REHEARSAL=1 \
	    scripts/gpu-check $(BUILD) '$(abspath $(COMMAND))' $(BUILD)/tests/test_walk

lint: $(COMMAND)
	@scripts/lint $(BUILD) '$(abspath $(COMMAND))' $(LANGUAGE)
