"""Random seasonal patterns for the made-up series."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bplib.arrays import Array
from readseries import Season
from tools.forecaster.draws import between, maybe


class Frame(NamedTuple):
    """The periods that a series is to fill. It will be forecast from about `now`."""

    length: int
    now: int
    seasons: list[Season]

    @property
    def season(self) -> int:
        return self.seasons[0].length if self.seasons else 1


def patterns(rng: Generator, frame: Frame) -> Array:
    """The sum of a pattern for the first season, of size about 1, and perhaps for the others."""
    if not frame.seasons:
        return np.zeros(frame.length)
    first, *others = frame.seasons
    values = pattern(rng, first) * (maybe(rng, 0.85) or len(others) < 2)
    for season in frame.seasons:
        if season.length in (7, 7 * first.length) and maybe(rng, 0.7):
            values = working_week(rng, season, values if season is not first else None)
        elif season.size == 366:
            size = maybe(rng, 0.6) * between(rng, 0.3, 6)
            values += size * pattern(rng, season, rng.uniform(1.5, 5))
            values += maybe(rng, 0.5) * between(rng, 1, 10) * _red_letters(rng, season)
        elif season.size == 31 and maybe(rng, 0.3):
            if maybe(rng, 0.7):
                values += between(rng, 1, 20) * _red_letters(rng, season)
            else:
                values += pattern(rng, season)
    return values


def working_week(rng: Generator, week: Season, hours: Array | None) -> Array:
    """Each weekday has its own size. Weekends and holidays are quiet, or shut."""
    daily = week.length // 7
    weekday = (week.places // daily + rng.integers(7)) % 7
    day = np.cumsum(np.diff(weekday, prepend=weekday[0]) != 0)
    holidays = rng.random(day[-1] + 8) < maybe(rng, 0.6) * between(rng, 0.01, 0.05)
    holidays |= np.roll(holidays, 7) & (rng.random(len(holidays)) < 0.2)  # as at the turn of a year
    off = holidays[day] | (weekday < rng.choice([1, 2, 2, 2]))
    busy = 2 * np.exp(between(rng, 0.01, 0.2) * rng.normal(size=7))[weekday]
    away = np.convolve(rng.random(len(holidays)) < 0.008, np.ones(rng.integers(3, 17))) > 0
    busy *= 1 - maybe(rng, 0.4) * rng.uniform(0.1, 0.5) * away[day]  # for a week or two
    quiet = maybe(rng, 0.6) * rng.uniform(0.2, 1.2)
    if hours is None:
        return np.asarray(busy * np.where(off, quiet, 1))
    busy *= np.maximum(hours - np.quantile(hours, maybe(rng, 0.4) * rng.uniform(0, 0.5)), 0) / 2
    own = pattern(rng, Season("day", daily, week.places % daily, daily))
    return np.where(off, quiet * (busy + maybe(rng, 0.6) * between(rng, 0.05, 1) * own), busy)


def pattern(rng: Generator, season: Season, smoothness: float | None = None) -> Array:
    """Of size about 1: opening hours, a few special places, or waves that turn into others."""
    if season.size > 2 * season.length:  # an event falls in whichever week holds its date
        season = Season("year", 52, (season.places + rng.integers(7)) // 7 % 52, 52)
    length, places = season.size, season.places
    if smoothness is None and length > 4 and maybe(rng, 0.25):
        hours = (places + rng.integers(length)) % length < rng.integers(1, length)
        values = 2.0 * hours if maybe(rng, 0.6) else 2 * _red_letters(rng, season)
        return values + maybe(rng, 0.6) * between(rng, 0.05, 1) * pattern(rng, season, 1.0)
    strengths = np.arange(1, length // 2 + 1) ** -(smoothness or rng.uniform(0, 2 + (length > 12)))
    waves = strengths * (rng.normal(size=(2, len(strengths), 2)) @ [1, 1j])
    both = np.fft.irfft(np.insert(waves, 0, 0, axis=1), length)
    if length == 52 and season.cycle != "year":  # a year is a little more than 52 weeks
        places = (np.arange(len(places)) * 52 / 52.18 + rng.random()).astype(np.intp) % 52
    first, second = both[:, places] / both.std()
    turn = maybe(rng, 0.6) * rng.uniform(0, 0.2) * np.cumsum(rng.normal(size=len(places)))
    mixed: Array = first * np.cos(turn / length**0.5) + second * np.sin(turn / length**0.5)
    return mixed


def _red_letters(rng: Generator, season: Season) -> Array:
    """Nothing but for a few places, or short runs of them, such as paydays and holidays."""
    effects = np.zeros(season.size)
    for _ in range(rng.integers(1, 3 + season.length // 50)):
        run = rng.integers(season.length) + np.arange(int(between(rng, 1, 2 + season.length**0.4)))
        effects[run % season.size] = rng.choice([-1, 1, 1]) * between(rng, 0.5, 2)
    return effects[season.places]
