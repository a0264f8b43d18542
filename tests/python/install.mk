# `make test-install`: the Python package, and each way of installing it and the library.

.PHONY: test-install
test-install: all python sim
	@scripts/fetch-deps peers
	@$(call simulated,$(BUILD),$(COMMAND)) CUDA_HOME='$(CUDA_HOME)' \
	    PYTHONPATH='$(abspath $(BUILD))/python:$(abspath .deps/peers)' \
	    $(PYTHON) -m pytest -q -p no:cacheprovider tests/python $(PYTEST)
