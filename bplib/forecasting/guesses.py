"""Simple paths into the future, which the network mixes into its forecast (chapter 21).

A table here has a row for each view, with the newest value first and NaN before the oldest. Lines
are an array of their starts and their slopes, each by guess and view.
"""

import numpy as np

from bplib.arrays import Array
from bplib.forecasting.gaps import known_mean, known_median, or_zero, pick
from bplib.forecasting.pasts import Integers

#: A past is read as means over the latest 2, 3, 4, … periods: the older, the less detail.
SPANS = np.array([2, 3, 4, 6, 9, 13, 20, 30, 45, 70, 120, 300])
#: And as medians over these, which a stray value does not move.
MEDIAN_SPANS = np.array([3, 7, 15, 40])


def span_means(table: Array) -> Array:
    """Over each of SPANS, or over all that there is."""
    within = (np.arange(table.shape[1])[:, None] < SPANS).astype(float)
    counts = np.isfinite(table).sum(axis=1, keepdims=True)
    means: Array = or_zero(table) @ within / np.minimum(SPANS, counts)
    return means


def span_medians(table: Array) -> Array:
    return np.column_stack([known_median(table[:, :span]) for span in MEDIAN_SPANS])


def summaries(table: Array) -> Array:
    return np.hstack([span_means(table), span_medians(table)])


def simple_lines(levels: Array, slopes: Array, latest: Array, counts: Integers) -> Array:
    """From the `summaries` of the heights and of the increases, and the `latest` increase."""
    spans, none = [*SPANS, *(-MEDIAN_SPANS)], 0 * latest  # a minus sign marks a median
    level, slope = (dict(zip(spans, each.T, strict=True)) for each in (levels, slopes))
    lines = [(none, none), *((level[n], none) for n in (2, 4, 9, 20, 70, -3, -7, -15, -40))]
    lines += [(none, latest), *((none, slope[n]) for n in (3, 6, 13, 30, 300, -15))]
    lines += [(none, 3 * latest - 2 * slope[2])]  # the latest turn, repeated
    for n, longer in (6, 13), (30, 70):  # through the middle of a span
        lines += [(level[n] + slope[longer] * (np.minimum(n, counts) - 1) / 2, slope[longer])]
    return np.swapaxes(lines, 0, 1)


def compounding(heights: Array) -> Array:
    """The next increase and a rate, if each increase is a fixed multiple of the one before.

    This is an autoregression with one lag, which cannot zigzag as one with more lags may.
    """
    newer, older = or_zero(heights[:, :-1]), heights[:, 1:]
    centred = or_zero(older - known_mean(older)[:, None])
    ratio = np.clip(np.vecdot(centred, newer) / (np.vecdot(centred, centred) + 1e-9), 0.01, 2)
    rate = np.log(ratio) + 1e-300  # a geometric sum divides by it
    return np.array([known_mean(newer - ratio[:, None] * older), rate])


def line_or_jump(heights: Array) -> tuple[Array, Array, Integers]:
    """Two lines by least squares: a trend, and the level since one jump.

    Also the size of each one's misses, and the number of values since the jump. Means of increases
    cannot tell the two apart, and would take a jump for a trend.
    """
    ages, mean = np.arange(heights.shape[1]), known_mean(heights)
    count = np.isfinite(heights).sum(axis=1)
    centred, spread = or_zero(heights - mean[:, None]), count * (count**2 - 1) / 12
    slope, sums = -(centred @ ages) / spread, centred.cumsum(axis=1)
    # To give the newest values a mean of their own, and the others another, removes this much.
    pairs = (ages + 1) * (count[:, None] - ages - 1)
    gains = sums**2 * count[:, None] / np.where(pairs > 0, pairs, np.inf)
    since = gains.argmax(axis=1) + 1
    left = np.vecdot(centred, centred) - [slope**2 * spread, gains.max(axis=1)]
    starts = mean + slope * (count - 1) / 2, mean + pick(sums, since - 1) / since
    return np.array([starts, [slope, 0 * slope]]), np.sqrt(np.maximum(left, 0) / (count - 2)), since
