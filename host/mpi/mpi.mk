# `make MPI=1` builds the same command for mpirun, and `make test-mpi` tests it.

MPICC ?= mpicc
MPI_INCLUDES = $(addprefix -isystem ,$(shell $(MPICC) --showme:incdirs))

ifeq ($(MPI),1)
ifeq ($(shell command -v $(MPICC)),)
$(error MPI=1 needs Open MPI's $(MPICC); on Debian, install openmpi-bin and libopenmpi-dev)
endif
CLI_SOURCES := $(filter-out %/main.c,$(CLI_SOURCES)) $(wildcard host/mpi/*.c) src/algebra/power.c
$(BUILD)/host/mpi/%.o: LANGUAGE += $(MPI_INCLUDES)
$(COMMAND) $(BUILD)/tests/failing_command: LDLIBS += $(shell $(MPICC) --showme:link)
endif

# Rewritten when the option changes, so that the command is linked again with the other main.
ifneq (MPI=$(MPI),$(file <$(BUILD)/mpi/option))
$(shell mkdir -p $(BUILD)/mpi)$(file >$(BUILD)/mpi/option,MPI=$(MPI))
endif
$(call objects,host/cli/main.c host/mpi/main.c): $(BUILD)/mpi/option

MPI_COMMAND := $(BUILD)/mpi/matpow_gpu
APT := $(if $(filter 0,$(shell id -u)),,sudo -n) env DEBIAN_FRONTEND=noninteractive apt-get -qq

.PHONY: open-mpi mpi-command test-mpi bench-ranks
open-mpi:
	@command -v $(MPICC) >/dev/null && command -v mpirun >/dev/null || { $(APT) update && \
	    $(APT) install --no-install-recommends openmpi-bin libopenmpi-dev >/dev/null; }

lint: LANGUAGE += $(MPI_INCLUDES)
lint: open-mpi

# Beside the plain command, and from the same objects.
mpi-command: open-mpi $(COMMAND)
	@scripts/fetch-deps peers
	@$(MAKE) -s --no-print-directory MPI=1 COMMAND=$(MPI_COMMAND) $(MPI_COMMAND)

test-mpi: mpi-command sim
	@$(call simulated,$(BUILD),$(COMMAND)) MATPOW_MPI_COMMAND='$(abspath $(MPI_COMMAND))' \
	    PYTHONPATH=.deps/peers python3 -B -m pytest -q -p no:cacheprovider tests/mpi $(PYTEST)

bench-ranks: mpi-command
	@PYTHONPATH=.deps/peers python3 bench/ranks.py $(MPI_COMMAND)
