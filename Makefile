# `make` builds the command and the library. README.md lists the other targets.

BUILD := build
CFLAGS ?= -O2 -g
COMMAND := matpow_gpu

ifeq ($(shell printf '#if __GNUC__ >= 16 || __clang_major__ >= 22\nyes\n#endif\n' | $(CC) -E -P - | grep yes),)
$(error This needs GCC 16 or clang 22, or later. Name one, as in `make CC=gcc-16`)
endif

override CUDA_HOME := $(shell CUDA_HOME='$(CUDA_HOME)' scripts/find-cuda)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
LANGUAGE := -std=c23 -D_GNU_SOURCE -Isrc -Ihost -I. $(WARNINGS) \
    $(if $(CUDA_HOME),-idirafter '$(CUDA_HOME)/include' \
        -DMATPOW_CUDA_HOME='"$(shell realpath -s '$(CUDA_HOME)')"')
COMPILE = $(CC) $(LANGUAGE) -fopenmp -fPIC -ffp-contract=off $(CFLAGS)
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)
LDLIBS := -lm -ldl

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
# Without the toolkit, or without its cuBLAS, stand-ins say what to install.
UNUSED := $(if $(CUDA_HOME),host/device/no_cuda.c,$(wildcard host/device/cuda/*.c)) \
    $(if $(shell ls '$(CUDA_HOME)/include/cublas_v2.h' 2>/dev/null),host/device/no_blas.c, \
        host/device/cuda/blas.c)
LIBRARY_SOURCES := $(filter-out $(UNUSED),$(wildcard src/*/*.c host/device/*.c host/device/*/*.c \
    host/run/*.c host/run/*/*.c host/compare/*.c))
IO_SOURCES := $(wildcard host/io/*.c)
CLI_SOURCES := $(wildcard host/cli/*.c)
INTERNALS := $(BUILD)/internals.o

VERSION := $(shell sed -n 's/.*define MATPOW_VERSION "\(.*\)"/\1/p' src/matpow.h)
# Until 1.0, each minor version may change the structs.
SONAME := libmatpow.so.$(basename $(VERSION))

.PHONY: all run deps clean install uninstall
.SECONDARY:
all: $(COMMAND) $(BUILD)/libmatpow.so

-include $(sort $(wildcard host/*/*.mk)) tests/sim/sim.mk tests/tests.mk tests/python/install.mk \
    bench/bench.mk

# Rewritten when the options change, such as when a toolkit appears, so that all is rebuilt.
OPTIONS := $(COMPILE)
ifneq ($(OPTIONS),$(file <$(BUILD)/options))
$(shell mkdir -p $(BUILD))$(file >$(BUILD)/options,$(OPTIONS))
endif

$(BUILD)/%.o: %.c $(BUILD)/options
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# Each file in kernels/ becomes a string.
$(BUILD)/skeletons.c: $(wildcard kernels/*) kernels
	@mkdir -p $(@D)
	@{ echo '#include "emit/source.h"'; echo 'const Skeleton skeletons[] = {'; \
	  for file in kernels/*; do echo "{\"$${file#*/}\","; \
	    echo "(const char[]){"; echo "#embed <$$file> suffix(, 0)"; echo '}},'; done; echo '{}};'; } > $@

$(BUILD)/skeletons.o: $(BUILD)/skeletons.c
	$(COMPILE) --embed-dir=. -c $< -o $@

# -d gives room to the common symbols of clang's OpenMP, which could not otherwise be made local.
$(INTERNALS): $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/skeletons.o
	$(CC) -r -nostdlib -Wl,-d $^ -o $@

# Names such as `power` stay inside, where they cannot collide with a program's own.
$(BUILD)/matpow.o: $(INTERNALS)
	objcopy --wildcard --keep-global-symbol='matpow_*' $< $@

$(BUILD)/libmatpow.a: $(BUILD)/matpow.o
	$(RM) $@ && $(AR) rcs $@ $<

# nodelete: OpenMP's threads outlive a dlclose.
$(BUILD)/libmatpow.so: $(BUILD)/matpow.o
	$(LINK) -shared $< $(LDLIBS) -Wl,-soname,$(SONAME),-z,nodelete -o $@
	ln -sf $(@F) $(@D)/$(SONAME)

$(COMMAND): $(call objects,$(CLI_SOURCES) $(IO_SOURCES) src/base/error.c) $(BUILD)/libmatpow.a
	$(LINK) $^ $(LDLIBS) -o $@

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
MANUAL := share/man/man1/matpow_gpu.1
COMPLETION := share/bash-completion/completions/matpow_gpu

install: all $(BUILD)/libmatpow.a
	install -D -m 755 $(COMMAND) "$(ROOT)/bin/matpow_gpu"
	install -D -m 644 src/matpow.h "$(ROOT)/include/matpow.h"
	install -D -m 644 $(BUILD)/libmatpow.a "$(ROOT)/lib/libmatpow.a"
	install -D -m 755 $(BUILD)/libmatpow.so "$(ROOT)/lib/libmatpow.so.$(VERSION)"
	ln -sf libmatpow.so.$(VERSION) "$(ROOT)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(ROOT)/lib/libmatpow.so"
	install -D -m 644 docs/matpow_gpu.1 "$(ROOT)/$(MANUAL)"
	install -D -m 644 host/cli/matpow_gpu.bash "$(ROOT)/$(COMPLETION)"
	printf '%s\n' "prefix=$$(realpath -ms "$(PREFIX)/" | sed 's/ /\\ /g')" 'Name: matpow' \
	    'Description: Matrix powers and random walks on a GPU or a CPU' 'Version: $(VERSION)' \
	    'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lmatpow' \
	    'Libs.private: -fopenmp $(LDLIBS)' | \
	    install -D -m 644 /dev/stdin "$(ROOT)/lib/pkgconfig/matpow.pc"

uninstall:
	for file in bin/matpow_gpu include/matpow.h lib/libmatpow.a lib/libmatpow.so lib/$(SONAME) \
	    lib/libmatpow.so.$(VERSION) lib/pkgconfig/matpow.pc $(MANUAL) $(COMPLETION); \
	do $(RM) "$(ROOT)/$$file"; done

# What is fetched changes how things are built, so each of these goes on in a second make.
run:
	@if test -e /dev/nvidiactl || test -e /dev/dxg; then scripts/fetch-deps cuda; fi
	@scripts/fetch-deps archive gmp
	@$(MAKE) --no-print-directory all
	./$(COMMAND) graph.mtx 50 --compare

deps:
	scripts/fetch-deps cuda cuda12 nvdisasm archive gmp

clean:
	$(RM) -r $(BUILD) $(COMMAND)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
