"""Ways of looking at a past: as it is, and with its seasons taken out (chapter 21).

Nothing here asks whether a season is real. The network sees every view, and says how sure it is.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bplib.arrays import Array
from bplib.forecasting.gaps import known_median, or_zero, pick, straight
from bplib.forecasting.pasts import Grid, Integers, Pasts

#: The weight of a season in the mean pattern, relative to the one after it.
FADING = 0.8
#: The median pattern is that of so many seasons.
VOTERS = 7


def mean_pattern(values: Array, grid: Grid) -> Array:
    """Each place's distance from the moving average, in a fading mean over the seasons."""
    level = _less_slope(values, grid.periods)
    distances = pick(level - _moving_average(level, grid.length), grid.periods)
    weights = np.isfinite(distances) * FADING ** np.arange(distances.shape[1])[:, None]
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    pattern = (weights * or_zero(distances)).sum(axis=1)
    pattern = straight(np.where(weights.any(axis=1), pattern, np.nan))
    # Noise shows in the changes from one season to the next. Each has twice a value's variance,
    # and a weighted mean has a value's variance times the sum of the squared weights.
    changes = np.diff(distances, axis=1)
    share = (weights**2).sum(axis=(1, 2)) / np.maximum(2 * np.isfinite(changes).sum(axis=(1, 2)), 1)
    noise = (np.abs(np.fft.rfft(or_zero(changes))) ** 2).sum(axis=1) * share[:, None]
    return _above_the_noise(pattern, noise)


def median_pattern(values: Array, grid: Grid) -> Array:
    """What most of the latest seasons agree on. A spike or a dip that came once has no say."""
    periods = grid.periods[:, :VOTERS]
    table = pick(_less_slope(values, periods), periods)
    levels = known_median(table - known_median(table, axis=1)[:, None])
    pattern = straight(known_median(table - levels[..., None], axis=1))
    centred: Array = pattern - pattern.mean(axis=1, keepdims=True)
    return centred


def _above_the_noise(patterns: Array, noise: Array) -> Array:
    """Split each pattern into waves, and keep of each the share of its power that is not `noise`.

    The mean of three years of days is jagged. Its slow waves are the seasons, its fast ones chance.
    """
    waves = np.fft.rfft(patterns)
    waves[:, 0] = 0  # the mean belongs to the trend
    # A few seasons measure a wave's noise poorly, so its two neighbours help.
    nearby = np.clip(np.arange(waves.shape[1]) + np.array([[-1], [0], [1]]), 1, waves.shape[1] - 1)
    power, noise = np.abs(waves) ** 2, noise[:, nearby].mean(axis=1)
    kept = np.divide(power - noise, power, out=np.zeros(power.shape), where=power > noise)
    return np.fft.irfft(kept * waves, patterns.shape[1])


def _less_slope(values: Array, periods: Integers) -> Array:
    periods = periods[..., :: -(-periods.shape[2] // 32)]  # a sample of the places is enough
    slopes = np.diff(pick(values, periods), axis=1) / np.minimum(np.diff(periods, axis=1), -1)
    slope = or_zero(known_median(slopes.reshape(len(values), -1)))
    level: Array = values - values[:, -1:] - slope[:, None] * np.arange(1 - values.shape[1], 1)
    return level


def _moving_average(values: Array, length: int) -> Array:
    """Over one season, and so without its pattern. It is held level at the two ends."""
    sums, half, width = or_zero(values).cumsum(axis=1), length // 2, values.shape[1]
    averages = (sums[:, length:] - sums[:, :-length]) / length
    if length % 2 == 0:  # two of them are centred on a period
        averages = (averages[:, 1:] + averages[:, :-1]) / 2
    first = np.argmax(np.isfinite(values), axis=1)[:, None] - 1
    return pick(averages, np.clip(np.arange(width) - half - 1, first, width - 2 * half - 2))


class Kind(NamedTuple):
    name: str
    pattern: Callable[[Array, Grid], Array]
    #: A pattern that multiplies a series adds to its logarithm.
    multiplies: bool
    #: How many times a season must have come round.
    repeats: float


KINDS = [
    Kind("added", mean_pattern, multiplies=False, repeats=1.5),
    Kind("multiplied", mean_pattern, multiplies=True, repeats=1.5),
    Kind("median", median_pattern, multiplies=False, repeats=2.5),
]


def fewest_for(length: int, repeats: float = 1.5) -> int:
    """Only what has been seen twice can tell a pattern from a trend and from noise."""
    return max(length + 3, int(repeats * length))


def names(lengths: Sequence[int]) -> list[str]:
    """Of all the views that a series with these seasons can have, in the order of their numbers.

    >>> names([12])
    ['as it is', 'added 12', 'multiplied 12', 'median 12']
    """
    removed = [", ".join(map(str, lengths[: k + 1])) for k in range(len(lengths))]
    return ["as it is", *(f"{kind.name} {seasons}" for seasons in removed for kind in KINDS)]


class Views(NamedTuple):
    """A row for each view of each past. The first rows are the pasts as they are."""

    past: Integers
    number: Integers
    values: Array
    #: At each step, a forecast of the view times `factors` plus `terms` is one of the series.
    factors: Array
    terms: Array
    #: For an added view, the last season whose pattern was most of what was left, or else the
    #: first. It is for telling the reader, and no forecast depends on it.
    clearest: Integers

    @property
    def depth(self) -> Integers:
        """How many seasons have been taken out."""
        return -(-self.number // len(KINDS))

    @property
    def kind(self) -> Integers:
        """The place in KINDS, or −1 for a past as it is."""
        return np.where(self.number, (self.number - 1) % len(KINDS), -1)


def views_of(pasts: Pasts) -> Views:
    return Views(*map(np.concatenate, zip(*_each_view(pasts), strict=True)))


def _each_view(pasts: Pasts) -> Iterator[Views]:
    rows, width = np.arange(len(pasts.values)), pasts.values.shape[1]
    nothing = np.zeros((len(rows), pasts.steps.max()))
    yield Views(rows, 0 * rows, pasts.values, nothing + 1, nothing, 0 * rows)
    positive = ~(pasts.values <= 0).any(axis=1)
    for k, kind in enumerate(KINDS):
        own = rows[positive] if kind.multiplies else rows
        values = np.log(pasts.values[own]) if kind.multiplies else pasts.values
        ahead, clearest = nothing[own], 0 * rows
        fewest = [fewest_for(grid.length, kind.repeats) for grid in pasts.grids] + [np.inf]
        for depth, (length, periods, places) in enumerate(pasts.grids):
            enough = pasts.counts[own] >= fewest[depth]
            if not enough.any():
                break
            own, before, ahead = own[enough], values[enough], ahead[enough]
            grid = Grid(length, periods[own], places[own])
            effects = pick(kind.pattern(before, grid), grid.places)
            values, ahead = before - effects[:, :width], ahead + effects[:, width:]
            if depth and not k:
                clearest[own[np.nanstd(values, axis=1) < 0.6 * np.nanstd(before, axis=1)]] = depth
            # Views between the first and the fullest would cost time, and gain nothing.
            kept = (depth == 0) | (pasts.counts[own] < fewest[depth + 1])
            view, effects, past = values[kept], ahead[kept], own[kept]
            parts = view, nothing[past] + 1, effects
            if kind.multiplies:
                parts = np.exp(view), np.exp(effects), nothing[past]
            yield Views(past, 0 * past + 1 + depth * len(KINDS) + k, *parts, clearest[past])
