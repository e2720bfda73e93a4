"""The simple forecasts that a network has to beat (chapter 16)."""

import numpy as np

from bplib.arrays import Array
from bplib.forecasting.gaps import bridge, pick
from bplib.forecasting.pasts import REMEMBERED, Integers
from readseries import Season

#: The recent mean is of this many values, or of one season if that is longer.
RECENT = 12


def baselines(past: Array, horizon: int, season: int = 1) -> dict[str, Array]:
    """Each rule's next `horizon` values.

    >>> baselines(np.array([1.0, 2, 5]), horizon=2)["drift"]
    array([7., 9.])
    """
    steps, increases = np.arange(1, horizon + 1), np.diff(past)
    rules = {
        "naive": np.full(horizon, past[-1]),
        "drift": past[-1] + steps * increases.mean(),
        "last increase": past[-1] + steps * increases[-1],
        "recent mean": np.full(horizon, past[-max(RECENT, season) :].mean()),
    }
    if season > 1:
        last_season = past[-season:] if len(past) >= season else past[-1:]
        rules["seasonal naive"] = np.resize(last_season, horizon)
    return rules


def rivals(
    values: Array, origins: Integers, steps: int, seasons: list[Season], season: int
) -> dict[str, Array]:
    """Each rule's forecasts, with a row an origin. Every season that has come round has a rule."""
    width = min(len(values), REMEMBERED)
    pasts = np.append(np.full(width, np.nan), values)[origins[:, None] + np.arange(width)]
    pasts = bridge(pasts, seasons[0].length if seasons else 1)
    rows = [baselines(past[~np.isnan(past)], steps, season) for past in pasts]
    rules = {name: np.array([each[name] for each in rows]) for name in rows[0]}
    for _, length, places, size in (each for each in seasons if each.length <= width):
        # The latest value at the same place, such as the same day of the month; or else count back.
        back, latest = np.arange(-min(length + 2, width), 0), np.full((len(pasts), size), np.nan)
        held = places[np.maximum(origins[:, None] + back, 0)]
        np.put_along_axis(latest, held, pasts[:, back], axis=1)
        same = pick(latest, places[origins[:, None] + np.arange(steps)])
        whole = np.isfinite(pasts[:, [-length]])
        counted = np.where(whole, pasts[:, np.arange(steps) % length - length], pasts[:, -1:])
        name = "seasonal naive" if length == season else f"seasonal naive ({length})"
        rules[name] = np.where(np.isnan(same), counted, same)
    return rules
