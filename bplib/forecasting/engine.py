"""Forecast every view with one network, and trust those whose intervals are narrow (chapter 21).

`make forecaster` trained the network on simulated series, and on two thirds of the series of the
first M competition (Makridakis et al., 1982) and of the tourism competition (Athanasopoulos et al.,
2011).
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bplib.arrays import Array
from bplib.forecasting.gaps import or_zero
from bplib.forecasting.inputs import COMMON, GUESSES, INPUTS, Reading, stretch
from bplib.forecasting.laws import exact_continuations
from bplib.forecasting.pasts import Case, Flags, Integers
from bplib.forecasting.views import KINDS, names
from bplib.network import Network
from readseries import Season

#: The network gives these quantiles of one step.
LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
MEDIAN = len(LEVELS) // 2
SIZES = [INPUTS, 128, 96, 64, GUESSES + 1 + len(LEVELS)]
#: The network's vector x, in NumPy's own format.
WEIGHTS = files("bplib") / "data" / "forecaster.npy"
#: A view's weight is the width of its 80% interval to the power of minus this.
TRUST = 6
#: A series with no noise would otherwise drive the scale to zero.
LEAST_SCALE = 0.01
#: So many series are read together, and so many rows go through the network together.
BATCH, BLOCK = 8, 256


@cache
def shipped_network() -> Network:
    with WEIGHTS.open("rb") as file:
        return Network.random(SIZES, "relu").with_x(np.load(file))


class Request(NamedTuple):
    """A series to forecast from each of `origins`, at each of which its last value is known.

    `steps` is one number, or one for each origin. If `lowest` is None, a past that was never
    negative is held at or above 0.
    """

    values: Array
    seasons: Sequence[Season]
    origins: Sequence[int] | Integers
    steps: int | Integers
    lowest: float | None = None
    highest: float = math.inf


class Outlook(NamedTuple):
    """Each array has a row for each origin. A step that was not asked for is NaN."""

    #: By step and level: the quantiles at LEVELS, before any bound.
    knots: Array
    #: Likewise the network's medians, even where an exact law takes their place.
    medians: Array
    #: By view and step. They add up to 1 over the views.
    weights: Array
    exact: Flags
    #: The length of the longest season that stands out, or else of the shortest, or else 1.
    season: Integers
    views: list[str]
    lowest: Array
    highest: float
    #: Whether the past is a running total, which cannot fall.
    running: Flags

    def quantile(self, level: float) -> Array:
        """Along the straight line through the two nearest of LEVELS, against the log of the odds.

        On that scale a bell's quantiles lie nearly straight, and going on gives exponential tails.
        """
        return self._at(np.array([math.log(level / (1 - level))]))[..., 0]

    @property
    def network(self) -> Array:
        return self._bounded(self.medians)[..., 0]

    @property
    def means(self) -> Array:
        """For the last origin alone. A mean is the average of the quantiles at all levels."""
        last = self._replace(
            knots=self.knots[-1:], lowest=self.lowest[-1:], running=self.running[-1:]
        )
        odds, medians = np.linspace(-8, 8, 49), last.quantile(0.5)
        shares = 1 / np.cosh(odds / 2) ** 2
        means: Array = medians + (last._at(odds) - medians[..., None]) @ (shares / shares.sum())
        return means

    def _at(self, odds: Array) -> Array:
        known = np.log(LEVELS / (1 - LEVELS))
        k = np.searchsorted(known[1:-1], odds)
        along = (odds - known[k]) / (known[k + 1] - known[k])
        quantiles = self.knots[..., k] + along * (self.knots[..., k + 1] - self.knots[..., k])
        # A median that is moved to a bound takes its interval along, which so keeps some width.
        medians = self.knots[..., [MEDIAN]]
        return self._bounded(self._bounded(medians) + (quantiles - medians))

    def _bounded(self, ahead: Array) -> Array:
        ahead = np.clip(ahead, self.lowest[:, None, None], self.highest)
        ahead[self.running] = np.maximum.accumulate(ahead[self.running], axis=1)
        return ahead


def outlooks(requests: Sequence[Request], network: Network | None = None) -> list[Outlook]:
    """The outlook for each request, from the shipped network unless another is given."""

    def shape(request: Request) -> object:
        return np.max(request.steps), [(season.length, season.size) for season in request.seasons]

    made: list[Outlook] = []
    for alike in (list(group) for _, group in groupby(requests, shape)):
        for first in range(0, len(alike), BATCH):
            made += _together(alike[first : first + BATCH], network or shipped_network())
    return made


def _together(requests: Sequence[Request], network: Network) -> Iterator[Outlook]:
    cases = [
        Case(values, seasons, origin, count)
        for values, seasons, origins, steps, *_ in requests
        for origin, count in np.broadcast(origins, steps)
    ]
    reading, lengths = Reading(cases), [season.length for season in requests[0].seasons]
    quantiles = view_quantiles(network, reading).swapaxes(1, 2)
    asked = np.isfinite(quantiles[:, :, 0, 0])
    weights, knots = np.full(quantiles.shape[:3], np.nan), quantiles[:, :, 0].copy()
    weights[asked] = weigh(quantiles[asked])
    knots[asked] = (weights[asked][:, None] @ or_zero(quantiles[asked]))[:, 0]
    laws = exact_continuations(reading.pasts, reading.views, reading.noise * reading.unit)
    exact, medians = ~np.isnan(laws[:, 0]), knots[..., [MEDIAN]]
    knots[exact] = np.where(asked, laws, np.nan)[exact, :, None]
    season = np.array(lengths or [1])[reading.views.clearest[reading.rivals[1]]]
    rows = slice(0)
    for values, _, origins, _, lowest, highest in requests:
        rows, lasts = slice(rows.stop, rows.stop + len(origins)), np.subtract(origins, 1)
        running = _running(values)[lasts]
        unasked = np.where(np.fmin.accumulate(values)[lasts] < 0, -np.inf, 0)
        floors = np.where(running, values[lasts], unasked if lowest is None else lowest)
        found = knots[rows], medians[rows], weights[rows].swapaxes(1, 2), exact[rows], season[rows]
        yield Outlook(*found, names(lengths), floors, highest, running)


def mix(outputs: Array, guesses: Array) -> tuple[Array, Array, Array]:
    """The guesses' shares, a scale and the quantiles, with a column for each row of inputs.

    A network that gave the quantiles outright would be right to about a tenth of a unit, which is
    too coarse for a smooth series. A softmax can take one guess whole, and a scale can be tiny.
    """
    shares = np.exp(outputs[:GUESSES] - outputs[:GUESSES].max(axis=0))
    shares /= shares.sum(axis=0)
    scale = LEAST_SCALE + np.exp(np.minimum(outputs[GUESSES], 50))
    return shares, scale, (shares * guesses).sum(axis=0) + scale * outputs[GUESSES + 1 :]


def view_quantiles(network: Network, reading: Reading) -> Array:
    """By past, view, step and level, in the series' own units; NaN where there is none."""
    pasts, views = reading.pasts, reading.views
    view, step = np.nonzero(np.arange(pasts.steps.max()) < pasts.steps[views.past, None])
    (W, *weights), (b, *biases) = network.weights, network.biases
    # The steps of a view share most of their inputs, and so most of the first layer's work.
    # A season that the series lacks has inputs of zero, which are left out.
    shared = reading.common @ W[:, : reading.common.shape[1]].T + b
    own, outputs = reading.of_steps(view, step), np.empty((len(LEVELS), len(view)))
    for first in range(0, len(view), BLOCK):
        rows = slice(first, first + BLOCK)
        n = own[rows] @ W[:, COMMON : COMMON + own.shape[1]].T
        n += shared[view[rows]]
        for weight, bias in zip(weights, biases, strict=True):
            n = np.maximum(n, 0, out=n) @ weight.T
            n += bias
        *_, outputs[:, rows] = mix(n.T, own[rows, :GUESSES].T)
    # Nothing in the loss stops two quantiles from crossing. Sorting never makes them worse.
    ahead = reading.last[view] + reading.units(view, step) * stretch(np.sort(outputs, axis=0))
    ahead = ahead * views.factors[view, step] + views.terms[view, step]
    shape = len(pasts.values), 1 + len(KINDS) * pasts.seasons, pasts.steps.max(), len(LEVELS)
    past, quantiles = views.past[view], np.full(shape, np.nan)
    quantiles[past, views.number[view], step] = (ahead * pasts.scales[past]).T
    return quantiles


def weigh(quantiles: Array) -> Array:
    """Each view's share of each step. A view that is absent has none."""
    widths = quantiles[..., -2] - quantiles[..., 1] + np.finfo(float).tiny
    weights = or_zero(np.fmin.reduce(widths, axis=1, keepdims=True) / widths) ** TRUST  # (21.6)
    shares: Array = weights / weights.sum(axis=1, keepdims=True)
    return shares


def _running(values: Array) -> Flags:
    """Whether a series is a running total so far: long, never fallen, and still at times."""
    increases = values - np.append(np.nan, np.fmax.accumulate(values)[:-1])
    falls, stills, rises = np.cumsum([increases < 0, increases == 0, increases > 0], axis=1)
    # A price that has risen once or twice may well come down again.
    running: Flags = (stills + rises >= 19) & (falls == 0) & (stills >= 2) & (rises >= 5)
    return running
