# GMP, if there is one. Only its header is needed to build: the library is opened when a number
# outgrows a word.

GMP_HOME ?= $(if $(wildcard .deps/gmp/include/gmp.h),.deps/gmp)
GMP_INCLUDE := $(if $(GMP_HOME),-idirafter $(GMP_HOME)/include)
LIBGMP ?= $(shell $(CC) $(GMP_INCLUDE) -E -include gmp.h -xc /dev/null >/dev/null 2>&1 \
    && echo $(if $(GMP_HOME),$(abspath $(GMP_HOME))/lib/)libgmp.so.10)
LANGUAGE += $(if $(LIBGMP),$(GMP_INCLUDE) -DMATPOW_LIBGMP='"$(LIBGMP)"')
