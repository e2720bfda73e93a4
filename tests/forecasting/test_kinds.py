"""Kinds of series that any shop has: one file of each, and others of other sizes and phases."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bplib.forecasting import forecast, forecast_many, read_series


def from_file(name, horizon):
    return forecast(read_series(Path(__file__).with_name("series") / f"{name}.csv"), horizon)


def medians(series, horizon, **settings):
    return np.array([result.values for result in forecast_many(series, horizon, **settings)])


def known_fault(*case, reason):
    return pytest.param(*case, marks=pytest.mark.xfail(reason=reason, strict=True))


def test_new_closing_days():
    result = from_file("new_closing_days", 14)
    weekend = result.periods.day_of_week > 4
    assert_allclose(result.values, np.where(weekend, 0, 100), atol=15)


@pytest.mark.parametrize(("days", "weeks", "shut"), [(56, 3, [0]), (101, 4, [5, 6]), (200, 6, [2])])
def test_other_closing_days(days, weeks, shut):
    dates = pd.date_range("2023-05-03", periods=days + 14)
    truth = 640 * ~(dates.day_of_week.isin(shut) & (np.arange(days + 14) >= days - 7 * weeks))
    series = pd.Series(truth * np.random.default_rng(days).normal(1, 0.05, days + 14), dates)
    assert_allclose(forecast(series[:days], 14).values, truth[days:], atol=0.15 * 640)


def test_one_rise():
    result = from_file("one_rise", 12)
    assert_allclose(result.values, 150, atol=10)
    assert np.all(result.lower < result.upper)


@pytest.mark.parametrize("season", [1, 12])
@pytest.mark.parametrize("jump", [50, -50])
def test_a_lasting_jump_is_not_overshot(season, jump):
    rng = np.random.default_rng(0)
    series = [
        200 + jump * (np.arange(length) >= length - since) + noise * rng.normal(size=length)
        for length in (18, 24, 40)
        for since in (1, 2, 4, 8, 12)
        for noise in (0, 1)
    ]
    shares = (medians(series, 12, season=season) - 200) / jump
    assert shares.max() < 1.1
    assert shares.reshape(3, 5, -1)[:, 3:].min() > 0.9  # and after eight values it is believed


@pytest.mark.parametrize("jump", [8, -8])
@pytest.mark.parametrize("since", [3, 6, 12, 20])
def test_nor_is_a_jump_that_is_only_a_few_times_the_noise(jump, since):
    series = np.random.default_rng(since).normal(size=(30, 40 + since))
    series[:, 40:] += jump
    assert np.all(np.median(medians(list(series), 10) / jump, axis=0) < 1.1)


def test_one_spike():
    assert_allclose(from_file("one_spike", 12).values, 102.5, atol=12.5)


@pytest.mark.parametrize("noise", [0, 1, 3])
@pytest.mark.parametrize("length", [18, 21, 24, 30])
def test_a_spike_seen_once_does_not_come_back(length, noise):
    series = 100 + noise * np.random.default_rng(length).normal(size=(4, length))
    series[range(4), [-3, -6, -9, -12]] += [100, 900, 300, 600]
    assert_allclose(medians(list(series), 12, season=12), 100, atol=20)


@pytest.mark.parametrize("season", [1, 12])
def test_a_trend_that_has_turned_keeps_its_new_direction(season):
    k = np.arange(54)
    truth = 100 + 2 * np.minimum(k, 36) - 3 * np.maximum(k - 36, 0)
    series = truth[:48] + np.random.default_rng(0).normal(size=(10, 48))
    shares = (medians(list(series), 6, season=season)[:, -1] - truth[47]) / (truth[53] - truth[47])
    assert 0.25 < np.median(shares) < 1.25


@pytest.mark.parametrize(("rate", "length", "season"), [(1.2, 60, 7), (1.1, 100, 7), (1.3, 40, 12)])
def test_fast_growth_is_not_taken_for_a_season(rate, length, season):
    noise = np.random.default_rng(0).normal(0, 0.02, (10, length))
    ahead = medians(list(rate ** np.arange(1 - length, 1) * np.exp(noise)), 14, season=season)
    assert np.all(np.diff(ahead) > 0)
    assert np.median(ahead[:, 2]) == pytest.approx(rate**3, rel=0.15)


@pytest.mark.parametrize("most", [2, known_fault(1, reason="from 14,600 to 1, and back to 1.6")])
def test_nor_does_fast_decay_come_back(most):
    noise = np.random.default_rng(0).normal(0, 0.02, (10, 60))
    ahead = medians(list(0.85 ** np.arange(-59, 1) * np.exp(noise)), 14, season=7)
    assert np.median(ahead, axis=0).max() < most


@pytest.mark.parametrize("season", [1, 4, 12])
@pytest.mark.parametrize("surge", [[1.3, 2, 3.5, 6], [1.2, 1.4, 1.8, 2.2, 3, 4], [2, 4]])
def test_a_short_surge_is_not_taken_for_an_epidemic(surge, season):
    prices = np.exp(np.random.default_rng(0).normal(0, 0.05, (20, 40)).cumsum(axis=1))
    prices[:, -len(surge) :] *= surge
    assert np.all(medians(list(prices), 8, season=season) < 2.5 * prices[:, -1:])


@pytest.mark.parametrize(
    ("length", "season"),
    [(72, 12), (60, 7), known_fault(36, 12, reason="three seasons of noise leave 0.24")],
)
def test_noise_is_given_little_of_a_season(length, season):
    series = np.random.default_rng(0).normal(100, 1, (40, length))
    assert medians(list(series), season, season=season).std(axis=1).mean() < 0.2


def test_clean_year():
    days = np.arange(800, 980)
    truth = 100 + 30 * np.sin(2 * np.pi * days / 365.25) + 10 * (days % 7 > 4)
    assert np.abs(from_file("clean_year", 180).values - truth).mean() < 6


def test_christmas():
    eve, day = from_file("christmas", 25).values[-2:]
    assert eve > 150 and day < 30


@pytest.mark.parametrize("days", [800, 1200])
def test_another_holiday_across_a_leap_day(days):
    dates = pd.date_range(end="2024-07-20", periods=days + 40)
    truth = np.where(dates.strftime("%m%d") == "0704", 1500, 500 + 80 * (dates.day_of_week == 5))
    series = pd.Series(truth + np.random.default_rng(days).normal(0, 25, days + 40), dates)
    assert_allclose(forecast(series[:days], 40).values, truth[days:], rtol=0.2)


def test_first_of_month():
    result = from_file("first_of_month", 30)
    first = result.periods.day == 1
    assert result.values[first] > 650
    assert_allclose(result.values[~first], 200, atol=30)


@pytest.mark.parametrize("days", [150, 600])
@pytest.mark.parametrize(
    "payday", [lambda dates: dates.day == 15, lambda dates: dates.is_month_end]
)
def test_other_paydays(days, payday):
    dates = pd.date_range(end="2023-03-20", periods=days + 45)
    truth = 40 + 100 * payday(dates)
    series = pd.Series(truth + np.random.default_rng(days).normal(0, 2, days + 45), dates)
    assert_allclose(forecast(series[:days], 45).values, truth[days:], rtol=0.18)


def test_office_load():
    result = from_file("office_load", 48)
    hours = np.array([int(label[11:13]) for label in result.labels])
    assert_allclose(result.values, np.where((hours >= 8) & (hours <= 16), 150, 50), atol=15)


def test_opening_hours_follow_the_clocks_in_spring():
    hours = pd.date_range("2024-02-20", "2024-03-12", freq="h", tz="America/New_York")
    truth = 20 + 60 * ((hours.hour >= 6) & (hours.hour < 21))
    series = pd.Series(truth + np.random.default_rng(0).normal(0, 2, len(hours)), hours)
    assert_allclose(forecast(series[:-72], 72).values, truth[-72:], atol=9)


@pytest.mark.parametrize("holiday", ["2024-02-12", "2024-02-26", "2024-03-01"])
def test_an_office_opens_again_after_a_weekend_and_a_holiday(holiday):
    hours = pd.date_range("2024-02-01", "2024-03-12 23:00", freq="h")
    truth = 300 * np.maximum(np.sin(np.pi * (hours.hour - 6) / 14), 0) * (hours.day_of_week < 5)
    values = truth * np.random.default_rng(0).normal(1, 0.05, len(hours))
    series = pd.Series(values * (hours.normalize() != holiday), hours)
    assert_allclose(forecast(series[:-48], 48).values, truth[-48:], atol=45)


def test_running_total():
    result = from_file("running_total", 7)
    assert result.lower.min() >= 1077 and result.values[-1] < 1200
    assert np.all(np.diff(result.table[["lower", "forecast", "upper"]], axis=0) >= 0)


def test_coverage():
    result = from_file("coverage", 6)
    assert result.table.max(axis=None) <= 100 and np.all(result.lower < result.upper)


def test_spare_parts():
    assert 8 < from_file("spare_parts", 12).means.sum() < 28


@pytest.mark.parametrize("chance", [0.1, 0.25, 0.5])
def test_the_means_of_rare_sales_add_up(chance):
    rng = np.random.default_rng(0)
    sales = (rng.random((20, 60)) < chance) * rng.integers(1, 8, (20, 60))
    means = [result.means for result in forecast_many(list(sales), 12, season=12)]
    assert np.mean(means) == pytest.approx(4 * chance, rel=0.25)
