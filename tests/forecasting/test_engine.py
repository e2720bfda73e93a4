"""The views, their weights and the exact laws, below `forecast`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bplib.forecasting.baselines import baselines
from bplib.forecasting.engine import LEVELS, Request, mix, outlooks, shipped_network, view_quantiles
from bplib.forecasting.inputs import COMMON, GUESSES, INPUTS, Reading, stretch
from bplib.forecasting.laws import autoregression
from bplib.forecasting.pasts import Case, by_position, line_up
from readseries import Timeline
from readseries.given import as_series

RNG = np.random.default_rng(0)
MONTHS = np.array([10.0, 12, 20, 30, 45, 60, 70, 65, 40, 25, 14, 11])
NOISY = 100 + np.resize(MONTHS, 60) + RNG.normal(0, 2, 60)


def outlook(values, steps, season=1, **bounds):
    values = np.asarray(values, dtype=float)
    seasons = by_position(season, len(values) + steps)
    return outlooks([Request(values, seasons, [len(values)], steps, **bounds)])[0]


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize(("unit", "length"), [("M", 70), ("D", 1000), ("h", 1600)])
def test_an_origin_is_forecast_as_if_nothing_came_after_it_or_beside_it(unit, length, missing):
    rng, seasons = np.random.default_rng(1), Timeline(np.arange(length), unit).seasons(9)
    values = 200 + rng.normal(size=length).cumsum() + 5 * np.sin(seasons[0].places[:length])
    origins = np.array([4, 13, 19, 31, length // 2, length - 5, length])
    gaps = np.setdiff1d(np.flatnonzero(rng.random(length) < missing), [0, *origins - 1])
    values[gaps], values[-2] = np.nan, -1e6
    whole, _ = outlooks([Request(values, seasons, origins, 9), Request(-values, seasons, [13], 9)])
    for row, origin in enumerate(origins):
        [alone] = outlooks([Request(values[:origin], seasons, [origin], 3)])
        assert_allclose(alone.quantile(0.2)[0], whole.quantile(0.2)[row, :3], rtol=1e-8)


def test_steps_that_were_not_asked_for_are_nan():
    for values in NOISY, np.arange(60.0):
        [made] = outlooks([Request(values, by_position(12, 63), [59, 60], np.array([1, 3]))])
        assert np.isnan(made.quantile(0.5)).tolist() == [[False, True, True], [False] * 3]


def test_the_shared_first_layer_gives_what_the_plain_network_does():
    reading, steps = Reading([Case(NOISY, by_position(12, 65), 60, 5)]), np.arange(5)
    own, rows = reading.of_steps(0 * steps, steps), np.zeros((5, INPUTS))
    rows[:, : reading.common.shape[1]] = reading.common[0]
    rows[:, COMMON : COMMON + own.shape[1]] = own
    units = reading.units(0 * steps, steps) * reading.pasts.scales
    *_, quantiles = mix(shipped_network().predict(rows).T, own[:, :GUESSES].T)
    expected = NOISY[-1] + units[:, None] * stretch(np.sort(quantiles.T))
    assert_allclose(view_quantiles(shipped_network(), reading)[0, 0], expected)


@pytest.mark.parametrize("length", [7, 45, 200])
def test_the_guesses_include_the_simple_rules_and_the_fits_by_least_squares(length):
    past = np.random.default_rng(length).normal(size=length) + 9 * (np.arange(length) > length - 5)
    reading, steps = Reading([Case(past, [], length, 3)]), np.arange(3)
    changes = stretch(reading.of_steps(0 * steps, steps)[:, :GUESSES].T)
    guesses = past[-1] + changes * reading.units(0 * steps, steps) * reading.pasts.scales
    recent, rules = past[-60:], baselines(past, 3)
    line = np.polyval(np.polyfit(np.arange(-len(recent), 0), recent, 1), steps)
    for expected in rules["naive"], rules["drift"], rules["last increase"], line, past[-4:].mean():
        assert np.abs(guesses - expected).max(axis=1).min() < 1e-9


def test_the_guesses_include_the_last_season_and_what_followed_this_moment_in_it():
    reading, steps = Reading([Case(NOISY, by_position(12, 65), 60, 5)]), np.arange(5)
    changes = stretch(reading.of_steps(0 * steps, steps)[:, :GUESSES].T)
    guesses = NOISY[-1] + changes * reading.units(0 * steps, steps) * reading.pasts.scales
    for expected in NOISY[48:53], NOISY[48:53] + NOISY[59] - NOISY[47]:
        assert np.abs(guesses - expected).max(axis=1).min() < 1e-9


def test_a_week_is_matched_with_the_nearest_date_of_each_earlier_year():
    weeks = pd.date_range("2015-03-02", periods=420, freq="7D")
    seasons = as_series(pd.Series(0.0, weeks), "weeks").timeline.seasons()
    [grid] = line_up([Case(np.zeros(420), seasons, 400, 20)]).grids
    for years, periods in enumerate(grid.periods[0, :7], start=1):
        matched = weeks[periods[grid.places[0, -20:]] - 1]
        assert np.abs((weeks[400:] - pd.DateOffset(years=years) - matched).days).max() <= 5


def test_three_seasons_fill_every_input():
    reading = Reading([Case(RNG.normal(size=800), Timeline(np.arange(801), "D").seasons(), 800, 1)])
    first = np.zeros(1, int)
    assert (reading.common.shape[1], reading.of_steps(first, first).shape[1]) == (
        COMMON,
        INPUTS - COMMON,
    )


def test_the_weight_goes_to_the_view_that_suits_the_series():
    periods, noise = np.arange(60), RNG.normal(1, 0.005, 60)
    spiked = NOISY + 400 * (periods == 45)
    for series, name in [
        (np.where(periods < 50, 100, 150)[36:] * noise[36:], "as it is"),
        (1.05**periods * np.resize(MONTHS, 60) * noise, "multiplied 12"),
        (spiked, "median 12"),
    ]:
        made = outlook(series, 12, 12)
        assert_allclose(made.weights.sum(axis=1), 1)
        assert made.views[made.weights[0].mean(axis=1).argmax()] == name


@pytest.mark.parametrize(
    ("series", "exact"),
    [
        ([5] * 20, True),
        (np.resize([0, 0, 0, 9], 30), True),
        (np.resize([100] * 11 + [900], 36), True),
        (np.resize(MONTHS, 18), True),
        ([100] * 12 + [150] * 12, False),
        (1.01 ** np.arange(24) * np.repeat([100, 150], 12), False),
        ([100] * 10 + [900] + [100] * 7, False),
        ([5] + [0] * 19, False),
        ([0, 3, 7] + [1] * 37, False),
        ([0] * 30 + [4], False),
        ([3] * 20 + [7] * 500, False),
        (1e12 + RNG.normal(size=30), False),
        (np.linspace(900, 10, 30) + np.cos(np.arange(30) ** 2), False),
    ],
)
def test_an_interval_has_no_width_only_if_a_law_has_held(series, exact):
    made = outlook(series, 12, 12)
    assert made.exact[0] == exact
    assert np.all((made.quantile(0.9) == made.quantile(0.1)) == exact)


def test_a_pattern_on_the_calendar_is_continued_exactly():
    week, month, _ = seasons = Timeline(np.arange(300), "D").seasons()
    truth = 5.0 + 3 * (week.places > 4) + 40 * (month.places == 0)
    [made] = outlooks([Request(truth[:240], seasons, [240], 60)])
    assert_allclose(made.quantile(0.1)[0], truth[240:])


def test_quantiles_and_means_are_exact_for_logistic_errors():
    def logit(p):
        return np.log(np.divide(p, np.subtract(1, p)))

    made = outlook(NOISY, 1, lowest=-np.inf)._replace(knots=logit(LEVELS)[None, None])
    for level in 0.001, 0.2, 0.5, 0.93, 0.9999:
        assert made.quantile(level) == pytest.approx(logit(level))
    assert made.means == pytest.approx(0)
    assert made._replace(lowest=np.zeros(1)).means == pytest.approx(np.log(2), rel=0.01)


def test_a_running_total_is_long_and_has_often_risen_and_stood_still():
    total = np.cumsum(np.resize([3, 0, 5, 1], 30))
    assert outlook(total, 3).running[0]
    for other in total[:12], total + np.arange(30), np.append(total, 0), np.repeat([1, 2, 3], 10):
        assert not outlook(other, 3).running[0]


def test_the_autoregression_recovers_a_known_law_and_its_noise():
    series, shocks = np.zeros(1500), np.random.default_rng(0).normal(0, 2, 1500)
    for t in range(1, 1500):
        series[t] = 0.8 * series[t - 1] + shocks[t]
    ahead, noise = autoregression((series - series[-1])[None], 30)
    assert_allclose(series[-1] + ahead[0], series[-1] * 0.8 ** np.arange(1, 31), atol=0.8)
    assert noise == pytest.approx(2, rel=0.05)


def test_a_smooth_slowing_rise_is_not_forecast_to_speed_up():
    rng = np.random.default_rng(0)
    series = np.cumsum(1800 + rng.normal(-50, 30, (40, 21)).cumsum(axis=1), axis=1)
    made = [outlook(values[:-1], 1) for values in series]
    low, middle, high = (np.ravel([m.quantile(tau) for m in made]) for tau in (0.1, 0.5, 0.9))
    assert np.mean(middle - (2 * series[:, -2] - series[:, -3])) < 10
    assert np.mean((low <= series[:, -1]) & (series[:, -1] <= high)) >= 0.6
