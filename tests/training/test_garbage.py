"""Python collects a cycle of references only now and then, however much data it holds."""

import gc

import numpy as np
import pytest

from bplib import Adam, Network, least_squares, train
from bplib.sklearn import BPRegressor

X, y = np.random.default_rng(0).random((40, 2)), np.arange(40.0) / 40
RUNS = {
    "whole": lambda: train(Network.random([2, 3, 1]), X, y, epochs=2, validation=(X, y)),
    "batches": lambda: train(Network.random([2, 3, 1]), X, y, Adam(), epochs=2, batch_size=8),
    "regressor": lambda: BPRegressor().fit(X, y),
    "least squares": lambda: least_squares(lambda x: y - X @ x, np.ones(2)),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_run_leaves_no_copy_of_its_data_to_the_collector(name):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        RUNS[name]()
        gc.collect()
        left = {type(each) for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert not [kind for kind in left if kind.__module__.startswith("bplib")]
