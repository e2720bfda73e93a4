"""Made-up series of many kinds, for the network to learn from (chapter 21).

The network will expect of a real series whatever these do. So each range here is a belief about
the world, and is wide on purpose. Sizes are in units of a series' ordinary shock.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from bplib.arrays import Array
from tools.forecaster.draws import between, echo, maybe, passing, rarely, shocks, wander
from tools.forecaster.patterns import Frame, pattern, patterns, working_week

Kind = Callable[[Generator, Frame], Array]


def rough(rng: Generator, frame: Frame) -> Array:
    """Like sales or output: a random walk with a slope that wanders, seen through noise."""
    # In a short period a trend gets less far, and the noise has less time to average out.
    length, brief = frame.length, frame.season > 12 or frame.now > 200
    pace = between(rng, 0.03, 0.3) if brief else frame.season**-0.5
    drift = maybe(rng, 0.8) * rng.normal(0.5, 0.8)  # more things grow than shrink
    slope = drift + between(rng, 0.1, 1.2) * wander(rng, length, between(rng, 2, 30) / pace)
    pushes = echo(shocks(rng, length), maybe(rng, 0.4) * rng.uniform(0, 0.5))
    noise = echo(shocks(rng, length), maybe(rng, 0.5 * brief) * rng.uniform(0, 0.9))
    noise *= maybe(rng, 0.85 if frame.seasons else 0.5) * between(rng, 0.2, 2 / pace)
    values = np.cumsum(pace * slope + pushes) + noise
    return _dressed(rng, values, frame, accidents=0.25, seasonal=0.65)


def smooth(rng: Generator, frame: Frame) -> Array:
    """Like a population: the shocks move the slope, and the slope keeps most of what it gets."""
    pushes = echo(shocks(rng, frame.length), maybe(rng, 0.3) * rng.uniform(0, 0.8))
    turns = np.cumsum(pushes) if maybe(rng, 0.5) else 4 * echo(pushes, rng.uniform(0.9, 0.99))
    slope = rng.normal(0.5, 1) * between(rng, 3, 40) + turns
    noise = maybe(rng, 0.5) * between(rng, 0.1, 1.5) * shocks(rng, frame.length)
    return _dressed(rng, np.cumsum(slope + noise), frame, accidents=0.05, seasonal=0.3)


def steady(rng: Generator, frame: Frame) -> Array:
    """Like yearly rainfall: it keeps returning to its mean, or to a straight line."""
    length = frame.length
    values = echo(shocks(rng, length), maybe(rng, 0.6) * rng.uniform(0, 0.95))
    values += maybe(rng, 0.5) * between(rng, 0.2, 2) * wander(rng, length, between(rng, 3, 100))
    values += maybe(rng, 0.4) * rng.normal(0.3, 1) * between(rng, 0.01, 3) * np.arange(length)
    return _dressed(rng, values, frame, accidents=0.25, seasonal=0.7)


def climate(rng: Generator, frame: Frame) -> Array:
    """Like monthly temperatures: near zero at its lowest, and yet no less noisy there."""
    values = between(rng, 2, 20) * pattern(rng, frame.seasons[0], rng.uniform(1, 5))
    values += echo(rng.normal(size=frame.length), maybe(rng, 0.4) * rng.uniform(0, 0.5))
    past = values[: frame.now]
    return np.asarray(values - past.min() + between(rng, 0.02, 0.5) * np.ptp(past))


def straight(rng: Generator, frame: Frame) -> Array:
    """Like a loan that is being paid off: a line, up or down, and little else."""
    noise = between(rng, 0.01, 0.5) * rng.normal(size=frame.length)
    return np.asarray(rng.choice([-1, 1]) * np.arange(frame.length) + noise)


def paced(rng: Generator, frame: Frame) -> Array:
    """Like a stock that is being used up: always one way, now faster and now slower."""
    swings = echo(wander(rng, 2 * frame.length, between(rng, 2, 20)), rng.uniform(0.5, 0.9))
    logs = between(rng, 0.1, 0.6) * swings[frame.length :]
    return np.asarray(rng.choice([-1, 1]) * np.exp(logs).cumsum())


def bent(rng: Generator, frame: Frame) -> Array:
    """Like sales after a launch or a peak: straight lines that meet at a few corners."""
    turns = rarely(rng, frame.length, 1 / frame.now)
    turns[[0, _lately(rng, frame, least=3)]] += rng.normal(size=2) * [maybe(rng, 0.7) / 2, 1]
    values = turns.cumsum().cumsum() + between(rng, 0.05, 2) * shocks(rng, frame.length)
    return _dressed(rng, values, frame, accidents=0.05, seasonal=0.4)


def explosive(rng: Generator, frame: Frame) -> Array:
    """Like an epidemic: it grows a thousandfold until it nears a ceiling, or dies away as fast."""
    length, rate = frame.length, rng.choice([-1, 1]) * between(rng, 4, 16) / frame.now
    logs = np.cumsum(rate + rate * between(rng, 0.02, 0.6) * wander(rng, length, frame.now / 2))
    logs -= logs[: frame.now].max() + rng.uniform(-3, 12)
    ripples = between(rng, 0.01, 0.6) * abs(rate) * shocks(rng, length)
    ripples += maybe(rng, 0.3) * rng.uniform(0, 0.3) * np.clip(patterns(rng, frame), -4, 4)
    return np.asarray(np.exp(ripples - np.logaddexp(0, -logs)))


def bubble(rng: Generator, frame: Frame) -> Array:
    """Like the price of sugar: a surge that is about to peak, or just has, and may then collapse.

    Without these, the only steep rises would be epidemics, and the network would expect one.
    """
    rise = between(rng, 2, 2 + frame.now / 4)
    since = (np.arange(frame.length) - frame.now) / rise + rng.uniform(-0.5, 0.7)  # the peak
    kept = rng.random() ** (0.7 * maybe(rng, 0.7))
    after = kept + (1 - kept) * np.exp(-np.abs(since) / between(rng, 0.5, 2))
    logs = np.where(since < 0, np.exp(-(np.abs(since) ** rng.uniform(1, 2))), after)
    walk = np.cumsum(shocks(rng, frame.length) + rng.normal(0.1, 0.3))
    logs = between(rng, 0.3, 2.5) * (logs + between(rng, 0.02, 0.25) * walk / rise**0.5)
    return np.asarray(np.exp(np.clip(logs - logs[: frame.now].max(), -8, 8)))


def cyclic(rng: Generator, frame: Frame) -> Array:
    """Like sunspots or lynx: swings that follow no calendar, and may slip in time and in size.

    Part of a swing looks like growth, and would teach that growth soon ends. So there are several.
    """
    length, period, slips = frame.length, between(rng, 4, min(frame.now / 4, 50)), maybe(rng, 0.7)
    phase = np.cumsum(
        2 * np.pi / period + slips * between(rng, 0.1, 1) / period**0.5 * rng.normal(size=length)
    )
    phase += rng.uniform(0, 7)
    wave = np.sin(phase + maybe(rng, 0.5) * rng.uniform(-0.6, 0.6) * np.sin(phase))
    size = np.exp(slips * rng.uniform(0, 0.4) * wander(rng, length, period * between(rng, 1, 5)))
    values = size * (wave + maybe(rng, 0.5)) + between(rng, 0.02, 0.4) * shocks(rng, length)
    return np.asarray(np.abs(values + 0.2) ** rng.uniform(1, 2) if values.min() > -0.6 else values)


def stepped(rng: Generator, frame: Frame) -> Array:
    """Like a price list: level until something happens, which may or may not last."""
    changes = np.cumsum(rarely(rng, frame.length, between(rng, 0.01, 0.2)))
    spikes = rarely(rng, frame.length, between(rng, 0.005, 0.1))
    noise = maybe(rng, 0.5) * between(rng, 0.003, 0.3) * rng.normal(size=frame.length)
    return changes + spikes + noise


def upset(rng: Generator, frame: Frame) -> Array:
    """A quiet series, to which one thing happened: a lasting jump, a spike, or a dip of a while."""
    periods, began = np.arange(frame.length), _lately(rng, frame)
    lasts = rng.choice([frame.length, 1, int(rng.integers(2, 7))], p=[0.35, 0.3, 0.35])
    values: Array = rng.choice([-1.0, 1]) * ((began <= periods) & (periods < began + lasts))
    values *= maybe(rng, 0.9)  # or nothing did, and a stray value is only noise
    values += maybe(rng, 0.7) * between(rng, 0.005, 0.3) * rng.normal(size=frame.length)
    values += maybe(rng, 0.35) * rng.normal() * between(rng, 0.002, 0.03) * periods
    fixed = np.resize(patterns(rng, frame)[: frame.season], frame.length)
    return values + maybe(rng, 0.6) * between(rng, 0.02, 1) * fixed


def counted(rng: Generator, frame: Frame) -> Array:
    """Like orders for a spare part: small whole numbers, and often mostly zeros."""
    pace = between(rng, 0.05, 0.7) * wander(rng, frame.length, between(rng, 5, 200))
    pace += maybe(rng, 0.3) * rng.uniform(0, 0.7) * np.clip(patterns(rng, frame), -4, 4)
    orders = rng.poisson(between(rng, 0.025, 5) * np.exp(pace))
    items = 1 + rng.poisson(maybe(rng, 0.5) * between(rng, 0.5, 10), frame.length)
    return np.asarray(orders * items, dtype=float)


def total(rng: Generator, frame: Frame) -> Array:
    """Like cases so far: a running total, whose pace may change for good."""
    pace = np.exp(between(rng, 0.05, 1) * wander(rng, frame.length, between(rng, 5, 100)))
    pace[_lately(rng, frame) :] *= between(rng, 0.005, 5) ** maybe(rng, 0.6)
    pace *= np.exp(maybe(rng, 0.3) * rng.uniform(0, 0.7) * np.clip(patterns(rng, frame), -4, 4))
    return np.cumsum(rng.poisson(between(rng, 0.5, 100) * pace), dtype=float)


def timetable(rng: Generator, frame: Frame) -> Array:
    """Like traffic or a shop: strong patterns and little else, but the timetable may change."""
    length, season = frame.length, frame.season
    shape: Array = patterns(rng, frame)
    if frame.seasons and maybe(rng, 0.33):
        shut = np.roll(np.arange(season) < rng.integers(1, season // 2 + 1), rng.integers(season))
        shut = shut[frame.seasons[0].places % season]
        shape *= maybe(rng, 0.6)
        changed = [
            shape - between(rng, 2, 20) * shut,
            np.roll(shape, rng.choice([-1, 1])),
            patterns(rng, frame),
        ]
        pair = [shape, changed[rng.choice(3, p=[0.6, 0.15, 0.25])]][:: rng.choice([-1, 1])]
        shape = np.where(np.arange(length) < _lately(rng, frame, least=3 * season // 2), *pair)
    shape = shape / (shape.std() or 1)
    size, memory = between(rng, 0.01, 0.6), season * between(rng, 0.3, 30)
    shape *= np.exp(maybe(rng, 0.6) * size * rng.uniform(0, 0.6) * wander(rng, length, memory))
    level = maybe(rng, 0.7) * size * between(rng, 0.2, 3) * wander(rng, length, memory)
    slope = maybe(rng, 0.4) * size * rng.normal(0.3, 1) * between(rng, 0.03, 2)
    level += slope * np.arange(length) / season
    if maybe(rng, 0.3):  # weather, which comes and goes smoothly
        level = echo(level - level[0], 1 - 1 / between(rng, 2, 2 + season)) / 3
    loudness = size * between(rng, 0.1, 1)
    noise = loudness * echo(shocks(rng, length), maybe(rng, 0.6) * rng.uniform(0, 0.95))
    noise += maybe(rng, 0.2) * between(rng, 0.5, 5) * passing(rng, length, season)
    if maybe(rng, 0.5):
        return np.asarray(shape + level + noise)
    # The busy periods are the noisy ones, and the quietest may have nothing at all.
    busy = shape - shape.min() + maybe(rng, 0.8) * between(rng, 0.05, 10)
    values: Array = busy * np.exp(np.clip((level + noise) / (1 + busy.mean()), -4, 4))
    if maybe(rng, 0.3):
        values = np.asarray(rng.poisson(between(rng, 5, 500) * values), float)
    return values


def office(rng: Generator, frame: Frame) -> Array:
    """Like calls or footfall: a working week with its holidays, and noise only while it is open."""
    if frame.season == 7:
        usual = working_week(rng, frame.seasons[0], None)
    else:
        usual = working_week(rng, frame.seasons[1], pattern(rng, frame.seasons[0]))
    noise = between(rng, 0.02, 0.2) * echo(shocks(rng, frame.length), rng.uniform(0, 0.9))
    return usual * np.exp(noise)


def weather(rng: Generator, frame: Frame) -> Array:
    """Like the temperature, or the demand that it drives: smooth, but no two days are alike."""
    length, season = frame.length, frame.season
    plain = frame.seasons and not maybe(rng, 0.5)
    shape = pattern(rng, frame.seasons[0], 2.5) if plain else patterns(rng, frame)
    shape = (shape - rng.uniform(shape.min(), shape.mean())) / (shape.std() or 1)
    size, smoothing = between(rng, 0.05, 2), np.exp(-1 / (season * between(rng, 0.05, 0.5)))

    def spells(shortest: float, longest: float) -> Array:
        curve = echo(wander(rng, 2 * length, season * between(rng, shortest, longest)), smoothing)
        return np.asarray(curve[length:] / curve.std())

    values = shape * np.exp(min(size, 0.6) * rng.uniform(0.1, 0.9) * spells(0.2, 2))
    values += size * (spells(0.3, 4) * rng.uniform(0.2, 1) + spells(10, 100) * rng.uniform(0, 3))
    return np.asarray(values + size * between(rng, 0.02, 0.4) * shocks(rng, length))


#: The chance of each kind: with no season, with one of up to 12 periods, and with any other.
KINDS: dict[Kind, tuple[float, float, float]] = {
    rough: (0.55, 0.54, 0.26),
    smooth: (0.14, 0.06, 0.02),
    steady: (0.14, 0.12, 0.11),
    straight: (0.015, 0.01, 0.005),
    bent: (0.015, 0.03, 0.015),
    stepped: (0.045, 0.03, 0.02),
    upset: (0.035, 0.05, 0.045),
    counted: (0.04, 0.06, 0.03),
    total: (0.02, 0.02, 0.02),
    timetable: (0, 0.08, 0.345),
    weather: (0, 0, 0.13),
}


def simulate(rng: Generator, frame: Frame, kind: Kind | None = None) -> Array:
    """A series of the given kind, or of one drawn from KINDS. Most are made positive.

    >>> simulate(np.random.default_rng(0), Frame(48, 36, [])).shape
    (48,)
    """
    column = min(len(frame.seasons) + (frame.season > 12), 2)
    kind = kind or list(KINDS)[rng.choice(len(KINDS), p=[each[column] for each in KINDS.values()])]
    values = kind(rng, frame)
    past = values[: frame.now]
    if past.min() < 0 and maybe(rng, 0.85):
        values = values - past.min() + maybe(rng, 0.95) * between(rng, 0.05, 20) * np.ptp(past)
    if maybe(rng, 0.1) and (step := between(rng, 0.1, 1) * np.abs(np.diff(past)).mean()):
        values = step * np.round(values / step)  # as published
    return values


def _dressed(
    rng: Generator, values: Array, frame: Frame, accidents: float, seasonal: float
) -> Array:
    """With the given chances add accidents and patterns. Make half the series compound."""
    length, step = len(values), np.abs(np.diff(values)).mean()
    if maybe(rng, accidents):  # shifts that last
        values = values + step * between(rng, 2, 10) * np.cumsum(rarely(rng, length, 0.02))
    if maybe(rng, accidents):  # spikes and dips that pass
        values = values + step * between(rng, 3, 40) * passing(rng, length, 6)
    if maybe(rng, seasonal):
        values = values + step * between(rng, 0.3, 6 + frame.season / 4) * patterns(rng, frame)
    if maybe(rng, 0.5):  # a step becomes 0.5% to 25%, but the whole range at most e⁶ times
        rate = min(between(rng, 0.005, 0.25) / step, 6 / np.ptp(values))
        values = np.exp(rate * (values - values.mean()))
    return values


def _lately(rng: Generator, frame: Frame, least: int = 1) -> int:
    """A period before `now`. Half are recent, since those moments are rare, and hard."""
    most = max(frame.now - 2, least + 1)
    ago = between(rng, least, most) if maybe(rng, 0.5) else rng.uniform(least, most)
    return frame.now - int(ago)
