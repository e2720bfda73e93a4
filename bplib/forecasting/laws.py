"""A linear formula, fitted to the one series: an autoregression (chapter 21).

The network knows what series usually do. This can learn a law that is a series' own, such as the
cycle of the sunspots, and the network reads what it says. A law that never misses needs no help.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bplib.arrays import Array
from bplib.forecasting.gaps import or_zero
from bplib.forecasting.pasts import Integers, Pasts
from bplib.forecasting.views import KINDS, Views

MOST_LAGS = 12


def _lags(counts: Integers) -> Integers:
    return np.clip(np.sqrt(counts).astype(np.intp) - 1, 1, MOST_LAGS)


def autoregression(values: Array, steps: int) -> tuple[Array, Array]:
    """For each row, whose last value is 0: its next values, and the size of a one-step error."""
    counts, width = np.isfinite(values).sum(axis=1), values.shape[1]
    lags = _lags(counts)
    most, scale = int(lags.max()), np.nanmax(np.abs(values), axis=1, keepdims=True) + 1e-3
    padded = np.hstack([np.zeros((len(values), most)), or_zero(values) / scale])
    # By series: a row for each lag, the oldest first, then the targets, then a row of ones.
    fitted = np.arange(width) >= (width - counts + lags)[:, None]
    Z = np.empty((len(values), most + 2, width))
    np.multiply(sliding_window_view(padded, width, 1), fitted[:, None], Z[:, :-1])
    Z[:, -1] = fitted
    products, terms = Z @ Z.swapaxes(1, 2), np.delete(np.arange(most + 2), most)
    used = terms >= most - lags[:, None]
    normal = products[:, terms[:, None], terms] * used[:, None] * used[..., None]
    normal += 1e-11 * counts[:, None, None] * np.eye(most + 1)  # a line leaves some weights free
    x = np.asarray(np.linalg.solve(normal, (products[:, terms, most] * used)[..., None]))[..., 0]
    errors = (np.insert(x, most, -1, axis=1)[:, None] @ Z)[:, 0]
    noise = np.sqrt((errors**2).sum(axis=1) / np.maximum(counts - 2 * lags - 1, 1))
    return scale * _run(x, padded[:, -most:], steps, limit=100), scale[:, 0] * noise


def _run(x: Array, latest: Array, steps: int, limit: float) -> Array:
    """Feed each formula its own results. A row of x is the lags' weights, and then a constant."""
    lags = latest.shape[1]
    path = np.hstack([latest, np.zeros((len(x), steps))])
    for k in range(steps):
        following = np.vecdot(x[:, :-1], path[:, k : k + lags]) + x[:, -1]
        path[:, k + lags] = np.minimum(np.maximum(following, -limit), limit)
    return path[:, lags:]


def exact_continuations(pasts: Pasts, views: Views, noise: Array) -> Array:
    """For each past, the values to come if one of its views has never broken a law, or else NaN."""
    laws = np.full((len(pasts.values), views.terms.shape[1]), np.nan)
    for view in np.flatnonzero(noise <= 1e-4 * pasts.extents[views.past] + 1e-14):
        row, known = views.past[view], slice(-pasts.counts[views.past[view]], None)
        if np.isnan(laws[row, 0]):
            past, kind, depth = pasts.values[row, known], views.kind[view], views.depth[view]
            past = np.log(past) if depth and KINDS[kind].multiplies else past
            if not depth or has_repeated(past, pasts.grids[depth - 1].length):
                rounding = 1e-14 + 1e-10 * pasts.extents[row]
                law = exact_law(views.values[view, known], laws.shape[1], rounding)
                laws[row] = law * views.factors[view] + views.terms[view]
    return np.asarray(laws * pasts.scales[:, None])


def exact_law(past: Array, steps: int, rounding: float) -> Array:
    """The next values, if a formula gives every value of `past` to within `rounding`; or NaN.

    >>> exact_law(np.array([1.0, 2, 4, 8, 16]), 2, rounding=1e-9).round(6)
    array([32., 64.])
    """
    if (scale := np.ptp(past)) <= rounding:
        return np.full(steps, past[-1])
    values, lags = (past - past[-1]) / scale, int(_lags(np.array(len(past))))
    windows = sliding_window_view(values, lags + 1)
    Z, targets = np.column_stack([windows[:, :-1], np.ones(len(windows))]), windows[:, -1]
    inverse = np.linalg.pinv(Z, rcond=1e-10)
    x = inverse @ targets
    # A value with a leverage of 1 has a weight to itself, so to fit it proves nothing.
    if scale * np.abs(targets - Z @ x).max() > rounding or np.vecdot(Z, inverse.T).max() > 1 - 1e-6:
        return np.full(steps, np.nan)
    ahead: Array = past[-1] + scale * _run(x[None], values[None, -lags:], steps, limit=1e150)[0]
    return ahead


def has_repeated(past: Array, length: int) -> bool:
    """Whether a pattern that fits `past` exactly has been put to a test.

    Under two seasons of a level series with one rise fit too: as a line, less a sawtooth. But all
    that has repeated there is that nothing happened.
    """
    repeated = np.abs(np.diff(past[length:])) / (np.ptp(past) or 1)
    return len(repeated) >= length or len(np.unique(repeated.round(8))) >= 3
