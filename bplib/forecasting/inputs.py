"""What the network reads of a view and of a step, in numbers that have no units (chapter 21)."""

from collections.abc import Sequence

import numpy as np

from bplib.arrays import Array
from bplib.forecasting.gaps import known_mean, known_median, or_zero, pick
from bplib.forecasting.guesses import (
    MEDIAN_SPANS,
    SPANS,
    compounding,
    line_or_jump,
    simple_lines,
    span_means,
    span_medians,
    summaries,
)
from bplib.forecasting.laws import autoregression
from bplib.forecasting.pasts import Case, Grid, Integers, line_up
from bplib.forecasting.views import KINDS, views_of

#: The network reads this many of the latest increases one by one.
LATEST = 12
#: It reads how far simple rules have missed over these numbers of periods.
LAGS = 2, 6, 14, 40
#: The unit is a fading mean of the increases' sizes, in which at least so many count.
MEMORY = 33
#: It has inputs for so many seasons, and reads so many repeats of each at up to so many places.
SEASONS, REPEATS, PLACES = 3, 4, 32
#: The first inputs describe the view, and the others the step. Each season adds some to both.
COMMON = 131 + SEASONS * 12
#: The first of the step's are simple forecasts of it, which the network mixes.
GUESSES = 30 + SEASONS * 3
INPUTS = COMMON + GUESSES + 6 + SEASONS * 10


def squash(x: Array) -> Array:
    """Straight near 0 and a logarithm far out, so that a wild value cannot swamp the rest."""
    return 4 * np.arcsinh(x / 4)


def stretch(x: Array) -> Array:
    """Undoes `squash`. Both rise, so they take a quantile to a quantile."""
    return 4 * np.sinh(np.clip(x, -80, 80) / 4)


def _log(sizes: Array) -> Array:
    return np.log(0.03 + sizes)


class Reading:
    """The inputs for each view of some cases.

    Each is a difference, divided by the recent size of an increase. So they are the same for
    a × view + b as for the view, if a is positive.
    """

    def __init__(self, cases: Sequence[Case]) -> None:
        self.pasts = pasts = line_up(cases)
        self.views = views = views_of(pasts)
        self.counts, self.last = pasts.counts[views.past], views.values[:, -1]
        recent = views.values[:, -SPANS[-1] - 1 :] - self.last[:, None]
        increases = np.diff(recent)[:, ::-1]  # the newest first
        # For hours the unit must remember a week, or a closed weekend would shrink it to nothing.
        memory = max([MEMORY, *(season.length for season in cases[0].seasons[:2])])
        fading = (1 - 1 / memory) ** np.arange(increases.shape[1])
        sizes, total = or_zero(np.abs(increases)), np.isfinite(increases) @ fading
        own, median = sizes @ fading / total, views.kind == 2
        # A spike has no say in the median view's pattern. A mean of roots keeps it out of the unit.
        own[median] = (np.sqrt(sizes[median]) @ fading / total[median]) ** 2
        # A view that has lately stood still may yet move as the series has.
        plain = np.maximum(own[: len(cases)], 1e-6 * pasts.extents + 1e-100)[views.past]
        self.unit = np.maximum(own, np.where(views.number, 0.02, 1) * plain)
        recent, increases = recent / self.unit[:, None], increases / self.unit[:, None]
        self.power, heights = _power(recent), recent[:, ::-1]
        levels, slopes = summaries(heights), summaries(increases)
        fitted, misses, since = line_or_jump(heights[:, :60])
        self.lines = np.hstack([simple_lines(levels, slopes, increases[:, 0], self.counts), fitted])
        line, jump = _log(misses)
        self.formula, self.noise = autoregression(recent, pasts.steps.max())
        self.curves = compounding(heights[:, :60])
        # Of each kind, the view of the same past with the most seasons taken out.
        self.rivals = np.tile(np.arange(len(cases)), (3, 1))
        for rivals, rows in zip(self.rivals[1:], (views.kind == 0, views.kind == 2), strict=True):
            np.maximum.at(rivals, views.past[rows], np.flatnonzero(rows))
        # The added view that lacks only the shortest season, or the past itself if it has none.
        self.shortest = np.arange(len(cases))
        self.shortest[views.past[views.number == 1]] = np.flatnonzero(views.number == 1)
        general = [
            *(line, jump, squash(5 * (line - jump)), np.log(since / 10), squash(10 * fitted[1, 0])),
            *(4 * (self.power[self.rivals[:, views.past]] - self.power)),
            *squash(8 * np.log(self.unit[self.rivals[1:, views.past]] / self.unit)),
            4 * (self.power - 0.6),
            np.log(self.counts / 30),
            4 * pasts.missing[views.past],
            _log(self.noise),
            np.log(self.unit / plain) / 2,
            _log(own / self.unit),
            *(views.kind == k for k in range(len(KINDS))),
        ]
        seasons = [self._season(grid, depth) for depth, grid in enumerate(pasts.grids)]
        self.levels = [levels for _, levels in seasons]
        general += [inputs for inputs, _ in seasons]
        moves = _moves(increases, heights, levels, self.power)
        #: A row for each view: the inputs that all of its steps share.
        self.common = np.column_stack([squash(slopes), squash(increases[:, 0]), *moves, *general])

    def units(self, view: Integers, step: Integers) -> Array:
        """The unit of the change from the last value, for pairs of a view and a step from 0."""
        units: Array = self.unit[view] * (step + 1) ** self.power[view]
        return units

    def of_steps(self, view: Integers, step: Integers) -> Array:
        """A row of inputs for each such pair."""
        units, ahead, last = self.units(view, step), step + 1, self.last[view]
        growth, factors = units / self.unit[view], self.views.factors[view, step]
        # What the rivals expect if their levels stay where they are, or follow their formulas.
        rivals, views = self.rivals[:, self.views.past[view]], self.views
        still, moves = self.last[rivals], self.unit[rivals] * self.formula[rivals, step]
        levels = np.array([still, still + moves])
        others = levels * views.factors[rivals, step] + views.terms[rivals, step]
        (starts, slopes), (first, rate) = self.lines[..., view], self.curves[:, view]
        changes = [
            *((starts + slopes * ahead) / growth),
            self.formula[view, step] / growth,
            np.clip(first * np.expm1(rate * ahead) / np.expm1(rate), -1e4, 1e4) / growth,
            *np.concatenate(((others - views.terms[view, step]) / factors - last) / units),
        ]
        effect = squash((views.terms[view, step] + last * (factors - 1)) / units)  # the pattern's
        columns = [effect, np.log(growth), np.log(factors), np.log(ahead / 6), 2 / ahead]
        columns += [np.log(ahead / self.counts[view]) / 2 + 1]
        repeated = np.zeros((SEASONS, 3, len(view)))
        for k, (grid, levels) in enumerate(zip(self.pasts.grids, self.levels, strict=True)):
            inputs = self._at_place(grid, levels[view].T, view, step, units)
            repeated[k], columns = inputs[:3], [*columns, *inputs[3:]]
        return np.array([*squash(np.array(changes)), *np.concatenate(repeated), *columns]).T

    def _season(self, grid: Grid, depth: int) -> tuple[Array, Array]:
        """Inputs that say how alike the latest repeats of a season are; and each one's median."""
        past, stride = self.views.past, -(-grid.length // PLACES)
        periods = grid.periods[:, :REPEATS, ::stride][past]
        last, unit = self.last[:, None, None], self.unit[:, None, None]
        table = (pick(self.views.values, periods) - last) / unit
        levels = known_median(table)
        shapes = table - levels[..., None]
        across = np.diff(table[:, :3], axis=1)
        sizes = [known_mean(np.abs(across)), known_median(np.abs(np.diff(shapes[:, :2], axis=1)))]
        sizes += [known_mean(np.abs(shapes[:, :1]))]
        # A short season would drown a long one, so that is sought in the view that lacks it.
        rows = self.shortest if depth else self.rivals[0]
        inputs = [
            _agreement(self.views.values[rows], grid)[past],
            or_zero(_log(np.hstack(sizes))),
            or_zero(squash(-known_median(across[:, 0]) / grid.length**self.power)),
            np.full(len(past), np.log(grid.length) / 2),
            3 * grid.length / self.counts,
            self.views.depth > depth,
        ]
        return np.column_stack(inputs) * (self.counts > grid.length)[:, None], levels

    def _at_place(
        self, grid: Grid, levels: Array, view: Integers, step: Integers, units: Array
    ) -> Array:
        """What the view did at the step's place, and beside it, in each of the latest repeats.

        The first three rows are guesses: that it will do the same again.
        """
        values, past = self.views.values, self.views.past[view]
        place = grid.places[past, values.shape[1] + step]
        _, held, size = grid.periods.shape
        repeats = (past * held + np.arange(REPEATS)[:, None]) * size
        last, starts = self.last[view], view * values.shape[1]
        here, before, after, now = (
            (values.take(starts + grid.periods.take(repeats + at % size)) - last) / units
            for at in (place, place + 1, place - 1, 0 * place)
        )
        levels = levels * self.unit[view] / units
        above = here - levels
        usual = known_mean(above, axis=0)
        changes = [
            here[0],
            known_median(here[:3], axis=0),
            *(here[:2] - now[1:3]),  # what followed this moment
            *above,
            known_median(above, axis=0),
            known_mean(before - levels, axis=0),
            known_mean(after - levels, axis=0),
        ]
        spread = _log(known_mean(np.abs(above - usual), axis=0))
        inputs = np.vstack([squash(np.array(changes)), spread, np.isfinite(here).sum(axis=0) / 2])
        return or_zero(inputs * (self.counts[view] > grid.length))


def _moves(increases: Array, heights: Array, levels: Array, power: Array) -> list[Array]:
    """How each view has moved, from its increases and its heights above its last value."""
    increases = np.hstack([increases, np.full((len(increases), LATEST), np.nan)])
    sizes, newer, older = np.abs(increases), increases[:, :-1], increases[:, 1:]
    counts, power = np.isfinite(sizes).sum(axis=1, keepdims=True), power[:, None]
    window, known = increases[:, :60], np.minimum(counts, 60)
    signed = [
        or_zero(increases[:, 1:LATEST]) / 2,
        levels / np.minimum(np.append(SPANS, MEDIAN_SPANS), counts) ** power,
        np.nanmin(heights[:, :60], axis=1, keepdims=True) / known**power,
    ]
    # Each of the others is far below the first for one kind of series.
    positive = [
        span_means(sizes),
        span_means(np.sqrt(sizes)) ** 2,  # one that moves mostly in a few jumps
        span_means(np.abs(older - newer)),  # one that is smooth
        span_means(np.abs(older + newer)) / 2,  # one that takes each move back
        span_medians(sizes),
    ]
    for lag in LAGS:
        # How far the last value would have missed, the drift, and the last change over that lag.
        coarse = heights[:, : 20 * lag : (lag + 1) // 2]
        changes = coarse[:, :-2] - coarse[:, 2:]
        misses = changes, changes - known_mean(changes)[:, None], changes[:, :-2] - changes[:, 2:]
        sizes = np.column_stack([known_mean(np.abs(each)) for each in misses]) / lag**0.5
        positive.append(np.where(np.isnan(sizes), 1, sizes))
    at_least = heights[:, :60] < np.nanmin(heights, axis=1, keepdims=True) + 1e-6
    shares = np.column_stack([each.sum(1) for each in (window > 1e-6, window < -1e-6, at_least)])
    return [squash(np.hstack(signed)), _log(np.hstack(positive)), 3 * shares / known - 1]


def _power(heights: Array) -> Array:
    """In k steps a line moves k units, a random walk √k, and noise hardly more than in one.

    This is the power of k at which the view has covered its own range. With k to that power as
    the unit of step k, the network's outputs are of about the same size for any series and step.
    """
    extent = 4 * known_mean(np.abs(heights - known_mean(heights)[:, None])) + 1  # a line's range
    power: Array = np.clip(np.log(extent) / np.log(np.isfinite(heights).sum(axis=1)), 0.2, 1)
    return power


def _agreement(values: Array, grid: Grid) -> Array:
    """The correlation of the changes at one place in any two repeats, and its size beside chance.

    Changes over one period show a jagged pattern, and over a quarter of a season a smooth one.
    """
    table, columns = pick(values, grid.periods), []
    for lag in 1, max(2, grid.length // 4):
        changes = (table - pick(values, np.maximum(grid.periods - lag, 0))).reshape(len(table), -1)
        changes -= known_mean(changes)[:, None]
        most = 3 * known_mean(np.abs(changes))[:, None] + 1e-9  # a spike must not outvote the rest
        votes = np.clip(changes / most, -1, 1).reshape(table.shape)
        counts, votes = np.isfinite(votes).sum(axis=1), or_zero(votes)
        total, pairs = np.maximum([counts.sum(axis=1), np.vecdot(counts, counts - 1)], 1)
        squares, sums = (votes**2).sum(axis=(1, 2)), votes.sum(axis=1)
        correlation = (np.vecdot(sums, sums) - squares) / pairs / (squares / total + 1e-6)
        columns += [3 * correlation, np.arcsinh(correlation * np.sqrt(pairs / 2))]
    return np.column_stack(columns)
