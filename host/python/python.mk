# `make python` builds the package in build/python, for PYTHONPATH or for a wheel to pack.

PYTHON ?= python3
PYTHON_INCLUDE := $(shell $(PYTHON) -Sc 'import sysconfig; print(sysconfig.get_path("include"))' \
    2>/dev/null)
PACKAGE := $(BUILD)/python/matpow
NATIVE_OBJECTS := $(call objects,$(wildcard host/python/*.c))

.PHONY: python
python: $(PACKAGE)/_native.abi3.so \
    $(patsubst host/python/matpow/%,$(PACKAGE)/%,$(wildcard host/python/matpow/*.*))

.PHONY: python-headers
python-headers:
	@test -e '$(PYTHON_INCLUDE)/Python.h' || \
	    { echo 'This needs the headers of $(PYTHON); on Debian, install python3-dev.' >&2; exit 1; }

$(NATIVE_OBJECTS): | python-headers
$(NATIVE_OBJECTS): COMPILE += -isystem '$(PYTHON_INCLUDE)' -fvisibility=hidden
lint: LANGUAGE += -isystem '$(PYTHON_INCLUDE)'

# The run path finds NVIDIA's wheels beside the package.
$(PACKAGE)/_native.abi3.so: $(NATIVE_OBJECTS) $(BUILD)/libmatpow.a
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(LDLIBS) -o $@ -Wl,--exclude-libs,ALL \
	    -Wl,-rpath,'$$ORIGIN/../nvidia/cu13/lib:$$ORIGIN/../nvidia/cuda_nvrtc/lib'

$(PACKAGE)/%: host/python/matpow/%
	install -D -m 644 $< $@
