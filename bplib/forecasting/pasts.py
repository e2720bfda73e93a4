"""Many pasts side by side, and where their periods fall in the seasons (chapter 21).

An origin is the number of periods that have passed. A past is cut off at its origin before anything
is computed from it, so no forecast can read a later value.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bplib.arrays import Array
from bplib.forecasting.gaps import bridge
from readseries import Season

Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]

#: How many of the latest values a forecast reads: four years of days.
REMEMBERED = 1500
#: How many repeats of a season it reads.
REPEATS = 16


def by_position(length: int, periods: int) -> list[Season]:
    """The seasons of numbers that have no calendar. Hours and half hours have a day and a week.

    >>> by_position(3, periods=5)[0].places
    array([0, 1, 2, 0, 1])
    """
    lengths = next((pair for pair in [(24, 168), (48, 336)] if length in pair), (length,))
    return [Season("season", each, np.arange(periods) % each, each) for each in lengths if each > 1]


class Case(NamedTuple):
    """A series, to be forecast for some steps from one origin."""

    values: Array
    seasons: Sequence[Season]
    origin: int
    steps: int


class Grid(NamedTuple):
    """One season of many pasts. Its places are counted back from that of the last value."""

    length: int
    #: By past, repeat (the newest first) and place: the period there, or 0 if there is none.
    periods: Integers
    #: By past and period, known or to come: the place.
    places: Integers


class Pasts(NamedTuple):
    #: A row for each case, with its gaps bridged. All end in the last column, and begin with NaN.
    values: Array
    #: What each was divided by: a power of 2, which loses no digit, and lets no square overflow.
    scales: Array
    counts: Integers
    missing: Array
    extents: Array
    steps: Integers
    #: How many seasons there are, and a grid for each that has come round.
    seasons: int
    grids: list[Grid]


def line_up(cases: Sequence[Case]) -> Pasts:
    """The cases' seasons must have the same lengths."""
    counts, seasons = np.minimum([case.origin for case in cases], REMEMBERED), cases[0].seasons
    width, steps = counts.max() + 1, np.array([case.steps for case in cases])
    values = np.full((len(cases), width), np.nan)
    places = np.zeros((len(seasons), len(cases), width + steps.max()), np.intp)
    for row, (case, count) in enumerate(zip(cases, counts, strict=True)):
        values[row, -count:] = case.values[case.origin - count : case.origin]
        for k, season in enumerate(case.seasons):
            span = season.places[case.origin - count : case.origin + case.steps]
            places[k, row, width - count : width + case.steps] = span
    rounds = [k for k, season in enumerate(seasons) if season.length < counts.max()]
    grids = [_grid(seasons[k], places[k], counts, width) for k in rounds]
    missing = 1 - np.isfinite(values).sum(axis=1) / counts
    scales = 2.0 ** np.frexp(np.nanmax(np.abs(values), axis=1))[1]
    values = bridge(values / scales[:, None], seasons[0].length if seasons else 1)
    counts, extents = np.isfinite(values).sum(axis=1), np.nanmax(values, 1) - np.nanmin(values, 1)
    return Pasts(values, scales, counts, missing, extents, steps, len(seasons), grids)


def _grid(season: Season, places: Integers, counts: Integers, width: int) -> Grid:
    """A place may be skipped or taken twice: 29 February, or an hour when the clocks change.

    A week's place is its date, and it is matched with the nearest week of each earlier year.
    """
    size, repeats = season.size, min(width // season.length + 3, REPEATS)
    begins_again = np.diff(places[:, :width], prepend=0) <= -size / 2
    together = size // season.length
    held, behind = -(-size // together), places[:, width - 1, None] - places + together // 2
    turns = begins_again[:, ::-1].cumsum(axis=1)[:, ::-1] - begins_again
    ages = np.maximum(behind[:, :width] + size * turns, 0)
    rows, known = np.nonzero(
        (np.arange(width) >= width - counts[:, None]) & (ages < repeats * size)
    )
    repeat, place = np.divmod(ages[rows, known], size)
    periods = np.zeros((len(places), repeats, held), np.intp)
    periods[rows, repeat, place // together] = known
    return Grid(season.length, periods, behind % size // together)
