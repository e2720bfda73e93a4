"""Random numbers and random curves, of which the made-up series are built."""

import numpy as np
from numpy.random import Generator

from bplib.arrays import Array


def passing(rng: Generator, length: int, longest: int) -> Array:
    """Rare spikes and dips, which all last equally long."""
    lasts = int(between(rng, 1, longest))
    return np.convolve(rarely(rng, length, min(0.015, 0.05 / lasts)), np.ones(lasts))[:length]


def shocks(rng: Generator, length: int) -> Array:
    """Noise with heavy tails, and with calm and stormy spells."""
    storms = np.exp(rng.uniform(0, 0.5) * wander(rng, length, memory=20))
    return storms * rng.standard_t(between(rng, 3, 30), length)


def wander(rng: Generator, length: int, memory: float) -> Array:
    """A curve of size 1 that forgets where it was in about `memory` periods."""
    kept, pushes = np.exp(-1 / memory), rng.normal(size=length)
    pushes[0] /= np.sqrt(1 - kept**2)  # it starts as far out as it will usually be
    return echo(pushes, kept)


def echo(pushes: Array, kept: float) -> Array:
    """Each value is `kept` times the one before, plus a push. The size stays that of the pushes."""
    fading = kept ** np.arange(min(len(pushes), 1 + int(5 / (1 - kept))))
    echoed: Array = np.sqrt(1 - kept**2) * np.convolve(pushes, fading)[: len(pushes)]
    return echoed


def rarely(rng: Generator, length: int, chance: float) -> Array:
    return rng.normal(size=length) * (rng.random(length) < chance)


def between(rng: Generator, least: float, most: float) -> float:
    """As likely to lie between 1 and 2 as between 10 and 20."""
    return float(least * (most / least) ** rng.random())


def maybe(rng: Generator, chance: float) -> bool:
    return bool(rng.random() < chance)
