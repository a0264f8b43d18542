# libarchive, if there is one, and `make fuzz`.

# Only its header is needed to build: the library is opened when a packed file is met.
ARCHIVE_HOME ?= $(if $(wildcard .deps/archive/include/archive.h),.deps/archive)
ARCHIVE_INCLUDE := $(if $(ARCHIVE_HOME),-idirafter $(ARCHIVE_HOME)/include)
LIBARCHIVE ?= $(shell $(CC) $(ARCHIVE_INCLUDE) -E -include archive.h -xc /dev/null >/dev/null 2>&1 \
    && echo $(if $(ARCHIVE_HOME),$(abspath $(ARCHIVE_HOME))/lib/)libarchive.so.13)
ARCHIVE_FLAGS := $(if $(LIBARCHIVE),$(ARCHIVE_INCLUDE) -DMATPOW_LIBARCHIVE='"$(LIBARCHIVE)"')
LANGUAGE += $(ARCHIVE_FLAGS)

# The stamp's name is the option's value, so a change rebuilds the one file that cares.
ARCHIVE_STAMP := $(BUILD)/host/io/libarchive-$(firstword $(shell echo $(ARCHIVE_FLAGS) | cksum)).stamp
$(BUILD)/host/io/libarchive.o: $(ARCHIVE_STAMP)
$(ARCHIVE_STAMP):
	@mkdir -p $(@D) && $(RM) $(@D)/libarchive-*.stamp && touch $@ && $(RM) $(@D)/libarchive.o

# Each target runs FUZZ_RUNS inputs from a fixed seed. For a long run, keeping what it learns:
#   make fuzz FUZZ_OPTIONS='-max_total_time=600' FUZZ_RUNS=-1
FUZZ_CC ?= clang-22
FUZZ_RUNS ?= 20000
FUZZ_OPTIONS ?= -seed=1
FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_COMPILE = $(FUZZ_CC) $(LANGUAGE) -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZED_IO := $(filter-out host/io/write%.c host/io/cells.c,$(IO_SOURCES))
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/fuzz/%.o,$(FUZZED_IO) src/base/error.c host/device/machine.c \
    $(addprefix host/cli/,request.c flags.c exponents.c conflicts.c suggest.c) tests/fuzz/properties.c)

$(BUILD)/fuzz/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_COMPILE) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(BUILD)/fuzz/fuzz_%: $(BUILD)/fuzz/tests/fuzz/fuzz_%.o $(FUZZ_OBJECTS)
	$(FUZZ_COMPILE) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

.PHONY: fuzz
fuzz: $(FUZZERS:%=fuzz-%)
fuzz-%: $(BUILD)/fuzz/fuzz_%
	@mkdir -p $(BUILD)/fuzz/corpus/$*
	$< -runs=$(FUZZ_RUNS) -max_len=512 -timeout=10 -malloc_limit_mb=256 -verbosity=0 -print_funcs=0 \
	    -dict=tests/fuzz/words.dict -artifact_prefix=$(BUILD)/fuzz/ $(FUZZ_OPTIONS) \
	    $(BUILD)/fuzz/corpus/$* $(wildcard tests/fuzz/seeds/$*)
