"""Tables with holes in them: their means and medians, and what is read in a missing period."""

import numpy as np
from numpy.typing import NDArray

from bplib.arrays import Array

#: How many seasons on either side shape a bridge. One alone would lend it too much of its noise.
SEASONS_COMPARED = 5


def bridge(pasts: Array, season: int) -> Array:
    """A past, or a row for each, with every NaN after the first value filled in.

    A straight line across a gap would cut off a peak or a weekend. So a bridge rises and falls as
    the nearby seasons do, and is then tilted to meet the far side. It rests on both of its ends:
    cut a series at the origin first, and bridge it afterwards.

    >>> bridge(np.array([1.0, 9, 2, 10, 3, np.nan, 4]), season=2).round(6)
    array([ 1.,  9.,  2., 10.,  3., 11.,  4.])
    """
    table = np.atleast_2d(pasts)
    begun = np.logical_or.accumulate(np.isfinite(table), axis=1)
    rows, missing = np.nonzero(begun & np.isnan(table))
    if len(missing) == 0:
        return pasts
    increases = np.diff(table, prepend=np.nan, append=np.nan)
    # Where no other season says anything, the bridge is straight.
    usual = np.zeros(table.shape)
    if season > 1:
        apart = np.delete(np.arange(-SEASONS_COMPARED, SEASONS_COMPARED + 1), SEASONS_COMPARED)
        row = np.tile(rows, 2)
        period = np.minimum(np.append(missing, missing + 1), len(table.T) - 1)
        others = increases[row[:, None], np.clip(period[:, None] + season * apart, 0, len(table.T))]
        weights = np.isfinite(others) / apart**2  # patterns change, so the nearest count most
        total = weights.sum(axis=1)
        typical = or_zero(known_mean(increases))[row]
        found = (weights * or_zero(others)).sum(axis=1)
        usual[row, period] = np.divide(found, total, out=typical, where=total > 0)
    shape = usual.cumsum(axis=1)
    filled = (shape + straight(table - shape))[rows, missing]
    floors = np.where((table < 0).any(axis=1), -np.inf, 0)
    bridged = table.copy()
    bridged[rows, missing] = np.maximum(filled, floors[rows])
    return bridged.reshape(pasts.shape)


def straight(table: Array) -> Array:
    """Each row with straight lines across its NaNs, and level beyond its first and last values."""
    columns, known = np.arange(table.shape[1]), np.isfinite(table)
    if known.all():
        return table
    before = np.maximum.accumulate(np.where(known, columns, 0), axis=1)
    after = np.minimum.accumulate(np.where(known, columns, columns[-1])[:, ::-1], axis=1)[:, ::-1]
    left, right = pick(table, before), pick(table, after)
    lines = left + (right - left) * (columns - before) / np.maximum(after - before, 1)
    return np.where(np.isfinite(lines), lines, np.fmax(left, right))


def pick(table: Array, columns: NDArray[np.intp]) -> Array:
    """From each row of `table`, the entries that the same row of `columns` names."""
    starts = np.arange(len(table)) * table.shape[1]
    return np.asarray(table.take(columns + starts.reshape(-1, *[1] * (columns.ndim - 1))))


def known_mean(table: Array, axis: int = -1) -> Array:
    """The mean of the entries that are not NaN, or NaN if all are."""
    known = np.isfinite(table)
    counts = known.sum(axis)
    means: Array = np.where(known, table, 0).sum(axis) / np.where(counts, counts, np.nan)
    return means


def known_median(table: Array, axis: int = -1) -> Array:
    """Likewise the median, many times as fast as `np.nanmedian`."""
    ordered = np.sort(np.moveaxis(table, axis, -1))  # NaN goes last
    counts = np.isfinite(ordered).sum(-1)
    starts = np.arange(counts.size).reshape(counts.shape) * ordered.shape[-1]
    below, above = starts + np.maximum(counts - 1, 0) // 2, starts + counts // 2
    return np.asarray((ordered.take(below) + ordered.take(above)) / 2)


def or_zero(table: Array) -> Array:
    return np.where(np.isfinite(table), table, 0)
