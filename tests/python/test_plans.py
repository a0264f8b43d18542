"""Plans and their cache, under threads, forks and Ctrl-C."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import matpow
import numpy as np
import pytest
from matpow import _native, _plans
from numpy.linalg import matrix_power
from numpy.testing import assert_allclose
from scipy import sparse


@pytest.fixture
def made(monkeypatch):
    """Grows by one for each plan that the library is asked for."""
    matpow.clear_cache()
    calls, original = [], _native.plan_power
    monkeypatch.setattr(
        _native, "plan_power", lambda *job: calls.append(1) or original(*job)
    )
    return calls


def test_a_plan_runs_on_new_values_of_its_own_form(rng, made):
    a, b = rng.random((2, 3, 3))
    plan = matpow.plan(a, 5)
    assert len(made) == 1
    first, second = plan(a), plan(b.tolist())
    assert_allclose([first, second], [matrix_power(a, 5), matrix_power(b, 5)])
    assert plan(b, out=first) is first and (first == second).all()
    assert plan(b, out=b) is b and (b == second).all()
    assert (plan.report.products, plan.report.device, len(made)) == (3, "cpu", 1)
    for other in np.eye(4), a.astype("f4"), a[None], sparse.csr_array(a):
        with pytest.raises(ValueError, match="the plan is for"):
            plan(other)
    with pytest.raises(ValueError):
        plan(a, out=np.empty((2, 2)))
    with pytest.raises(TypeError):
        plan(a, out=np.empty((3, 3), int))
    assert_allclose(matpow.plan(a, "closure")(a / 9), np.linalg.inv(np.eye(3) - a / 9))


def test_a_sparse_plan_takes_new_weights_and_vectors(rng):
    a, (x, y) = sparse.random_array((9, 9), density=0.3, rng=rng), rng.random((2, 9))
    plan, cube = matpow.plan(a, 3, left=x), matrix_power(a.toarray(), 3)
    assert_allclose(plan(a * 2), 8 * x @ cube)
    assert_allclose(plan(a, y), y @ cube)
    with pytest.raises(ValueError):
        plan(a.T)
    with pytest.raises(ValueError):
        plan(a, y[1:])


def test_the_cache_reuses_plans_and_is_bounded(rng, made, monkeypatch):
    a = rng.random((3, 3))
    for scale in 1, 2:
        matpow.power(a * scale, 5)
        matpow.power(sparse.csr_array(a * scale), 5, diag=True)
    assert len(made) == 2
    monkeypatch.setattr(_plans, "MOST_PLANS", 3)
    for count in 1, 2, 3, 1, 4, 1:
        matpow.power(np.ones((count, 3, 3)), 5)
    assert (len(made), len(_plans._cache)) == (6, 3)
    monkeypatch.setattr(_plans, "MOST_BYTES", 1)
    for _ in range(2):
        matpow.power(a, 5)
    assert (len(made), len(_plans._cache)) == (7, 1)


def test_threads_share_plans_and_the_cache(rng, monkeypatch):
    monkeypatch.setattr(_plans, "MOST_PLANS", 2)
    stacks = rng.random((120, 3, 40, 40)) / 20
    plan = matpow.plan(stacks[0], 5, device="cpu")

    def work(i):
        a = stacks[i][: 1 + i % 3]
        return plan(stacks[i])[0], matpow.power(a, 5, device="cpu")[0]

    with ThreadPoolExecutor(4) as threads:
        found = np.array(list(threads.map(work, range(len(stacks)))))
    for route in 0, 1:
        assert_allclose(found[:, route], matrix_power(stacks[:, 0], 5))


def test_a_long_run_frees_the_gil_and_stops_at_ctrl_c():
    """The walk would take a minute or more, and the timer needs the GIL to stop it."""
    n = 50_000
    ring = sparse.csr_array((np.ones(n), np.roll(np.arange(n), 1), np.arange(n + 1)))
    options = {"damping": 1, "method": "step", "device": "cpu", "threads": 1}
    matpow.walk(ring, 1, **options)
    # A shell starts its background jobs with SIGINT ignored, and Python leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for _ in range(2):
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.process_time()
        with pytest.raises(KeyboardInterrupt):
            matpow.walk(ring, 10**6, **options)
        assert time.process_time() - start < 10


def test_a_forked_child_computes_on_the_cpu(rng):
    a = rng.random((200, 200)) / 100
    cpu, gpu = (
        matpow.plan(a, 5, device="cpu", threads=2),
        matpow.plan(a[:3, :3], 5, device="cuda"),
    )
    expected = cpu(a)
    if (child := os.fork()) == 0:
        try:
            signal.alarm(60)
            assert (cpu(a) == expected).all()
            assert_allclose(matpow.power(a, 5, device="cpu", threads=2), expected)
            with pytest.raises(RuntimeError, match="fork"):
                gpu(a[:3, :3])
        finally:
            os._exit(sys.exc_info()[0] is not None)
    assert os.waitpid(child, 0)[1] == 0
    assert (cpu(a) == expected).all()


def test_a_plan_to_keep_is_compiled_however_small():
    assert matpow.plan(np.eye(2), 50).report.kernel != "interpreter"
