"""Matrix powers and random walks on a GPU or a CPU.

>>> import matpow
>>> matpow.power([[1, 1], [1, 0]], 100)[0, 1]
354224848179261915075
"""

from ._answers import path, regex, term
from ._native import VERSION as __version__
from ._native import describe_machine
from ._plans import Report, clear_cache
from ._power import Plan, closure, plan, power
from ._walk import UnsettledError, Walk, walk

__all__ = [
    "Plan",
    "Report",
    "UnsettledError",
    "Walk",
    "__version__",
    "clear_cache",
    "closure",
    "describe_machine",
    "path",
    "plan",
    "power",
    "regex",
    "term",
    "walk",
]
