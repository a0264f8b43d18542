"""`make test-install` runs these, with the simulator as the GPU."""

import zlib

import numpy as np
import pytest


@pytest.fixture
def rng(request):
    """Seeded by the test's name, so that a failure repeats."""
    return np.random.default_rng(zlib.crc32(request.node.name.encode()))
