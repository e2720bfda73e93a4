"""What the network inside `forecast` is charged for its outputs."""

import numpy as np

from bplib import Pinball
from bplib.arrays import Array
from bplib.forecasting.engine import LEAST_SCALE, LEVELS, mix
from bplib.forecasting.inputs import GUESSES
from bplib.network import Loss

PINBALL = Pinball(LEVELS)


class MixedPinball(Loss):
    """The pinball loss of the quantiles that `mix` makes, over √scale, plus a quarter of √scale.

    The scale depends on the inputs alone, so the loss is still least at the true quantiles. The
    best scale is four times the pinball loss to be expected. So a series that can be forecast
    closely counts for more than it would, and the network takes trouble over it.

    A sample's targets are its guesses, and then its outcome.
    """

    smooth = False

    def targets_for(self, outputs: int) -> int:
        return GUESSES + 1

    def total(self, A: Array, T: Array) -> float:
        _, scale, quantiles = mix(A, T[:-1])
        misses = (PINBALL.derivatives(quantiles, T[-1:]) * (quantiles - T[-1])).sum(axis=0)
        return float(np.sum((misses + scale / 4) / np.sqrt(scale)))

    def derivatives(self, A: Array, T: Array) -> Array:
        guesses, offsets = T[:-1], A[GUESSES + 1 :]
        shares, scale, quantiles = mix(A, guesses)
        by_quantile = PINBALL.derivatives(quantiles, T[-1:]) / np.sqrt(scale)
        by_guess = shares * (guesses - (shares * guesses).sum(axis=0)) * by_quantile.sum(axis=0)
        by_scale = (by_quantile * (offsets - (quantiles - T[-1]) / (2 * scale))).sum(axis=0)
        by_scale += 1 / (8 * np.sqrt(scale))
        return np.vstack([by_guess, by_scale * (scale - LEAST_SCALE), by_quantile * scale])
