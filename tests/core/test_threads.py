import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_limits

from stylescape.core.threads import _blas, deterministic_threads, in_threads


def blas_threads(_=None):
    return max(library["num_threads"] for library in _blas().info())


def test_nested_work_runs_on_one_blas_thread_which_is_then_given_back():
    with threadpool_limits(2):
        assert in_threads(lambda _: in_threads(blas_threads, range(2)), range(3)) == [[1, 1]] * 3
        with pytest.raises(ZeroDivisionError):
            in_threads(lambda n: 1 / n, [1, 0])
        assert blas_threads() == 2


def test_a_caller_may_outlast_the_one_whose_pool_it_shares():
    entered, left = threading.Event(), threading.Event()

    def other():
        with deterministic_threads():
            entered.set()
            left.wait(30)
            return in_threads(abs, [-1, -2])

    with threadpool_limits(2), ThreadPoolExecutor(1) as beside:
        with deterministic_threads():
            later = beside.submit(other)
            entered.wait(30)
        left.set()
        assert later.result() == [1, 2]
        assert blas_threads() == 2
