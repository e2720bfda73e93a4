"""Labels and places in the seasons, against pandas' calendar."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from readseries import Source
from readseries.with_pandas import from_pandas, to_index, to_pandas

OFFICE = Path(__file__).parent / "inputs" / "office_load.csv"


def timeline_of(index):
    return from_pandas(pd.Series(1.0, index)).timeline


def places(index, ahead=40):
    seasons = timeline_of(index[:-ahead]).seasons(ahead)
    assert all(s.places.min() >= 0 and s.places.max() < s.size for s in seasons)
    return {(season.cycle, season.length): list(season.places) for season in seasons}


@pytest.mark.parametrize("zone", [None, "CET", "America/New_York", "Asia/Kolkata"])
@pytest.mark.parametrize("start", ["2024-03-01", "2024-10-08"])
def test_hours_keep_their_places_when_the_clocks_change(zone, start):
    hours = pd.date_range(start, periods=740, freq="h", tz=zone)
    assert places(hours) == {
        ("day", 24): list(hours.hour),
        ("week", 168): list(24 * hours.day_of_week + hours.hour),
    }


def test_opening_hours_count_from_the_first():
    hours = pd.date_range("2024-03-01", periods=200, freq="bh")
    assert places(hours)["day", 8] == list(hours.hour - 9)


def test_a_date_has_one_place_in_every_year():
    days = pd.date_range("2022-11-05", "2025-02-03")
    assert places(days) == {
        ("week", 7): list(days.day_of_week),
        ("month", 30): list(np.where(days.is_month_end, 30, days.day - 1)),
        ("year", 365): [day.replace(year=2024).day_of_year - 1 for day in days],
    }


def test_a_month_of_working_days_begins_and_ends_on_one():
    found = places(days := pd.date_range("2024-01-01", "2024-12-31", freq="B"))
    assert found["week", 5] == list(days.day_of_week)
    for place, which in (0, "BMS"), (22, "BME"):
        expected = pd.date_range("2024-01-01", "2024-12-31", freq=which)
        assert list(days[np.equal(found["month", 22], place)]) == list(expected)


def test_months_quarters_and_weeks_of_the_year():
    months = pd.period_range("2019-05", periods=99, freq="M")
    assert places(months) == {("year", 12): list(months.month - 1)}
    quarters = pd.period_range("2019Q3", periods=99, freq="Q")
    assert places(quarters) == {("year", 4): list(quarters.quarter - 1)}
    mondays = pd.date_range("2019-05-06", periods=200, freq="7D")
    expected = {("year", 52): list(np.minimum(mondays.shift(3, "D").day_of_year - 1, 364))}
    assert places(mondays.strftime("%G-W%V")) == places(mondays.to_period("W")) == expected
    assert places(mondays) == {("year", 52): list(np.minimum(mondays.day_of_year - 1, 364))}


@pytest.mark.parametrize(
    "freq", ["Y", "Y-JUN", "Q", "Q-JAN", "M", "W", "W-WED", "W-SAT", "D", "h", "min", "s", "ms"]
)
def test_periods_come_back_as_pandas_has_them(freq):
    index = pd.period_range("2021-03-04", periods=9, freq=freq, name="period")
    timeline = timeline_of(index[:6]).extended(3)
    pd.testing.assert_index_equal(to_index(timeline), index)
    assert timeline.labels() == list(map(str, index))
    assert list(timeline.times()) == list(index.start_time)
    assert timeline[2:4].following(1).labels() == [str(index[4])]


def test_a_file_s_offsets_survive_pandas():
    written = pd.read_csv(OFFICE).time
    series = Source(OFFICE.read_bytes()).series()
    for each in series, from_pandas(to_pandas(series) * 2), pickle.loads(pickle.dumps(series)):
        assert each.timeline.labels() == list(written.str.replace("T", " "))
        assert list(each.timeline.seasons(2)[0].places) == [*written.str[11:13].astype(int), 0, 1]
        assert set(np.diff(each.timeline.times())) == {np.timedelta64(1, "h")}
    moved = from_pandas(to_pandas(series).tz_convert("Asia/Tokyo"))
    assert moved.timeline.labels()[0] == "2024-10-07 07:00:00+09:00"


@pytest.mark.parametrize(
    ("zone", "freq", "first"),
    [
        ("CET", "D", "2023-01-01"),
        ("Europe/London", "D", "2023-01-01"),
        ("Europe/London", "MS", "2023-01"),
        ("Asia/Shanghai", "D", "2023-01-01"),
        ("Asia/Tokyo", "B", "2023-01-02"),
        ("Asia/Kolkata", "W-MON", "2023-01-02"),
        ("Australia/Sydney", "D", "2023-01-01"),
        ("Pacific/Auckland", "D", "2023-01-01"),
        ("Asia/Tokyo", "ME", "2023-01"),
        ("America/Chicago", "D", "2023-01-01"),
        ("Asia/Kolkata", "MS", "2023-01"),
        ("Australia/Sydney", "QS", "2023Q1"),
        ("America/Chicago", "MS", "2023-01"),
    ],
)
def test_local_midnights_in_utc_keep_their_dates(zone, freq, first):
    midnights = pd.date_range("2023-01-01", "2024-12-31", freq=freq, tz=zone)
    timeline = timeline_of(midnights.tz_convert("UTC"))
    assert (timeline.labels()[0], len(timeline)) == (first, len(midnights))


@pytest.mark.parametrize(("zone", "form"), [("Asia/Shanghai", "%FT%TZ"), ("CET", "%F %T")])
def test_midnights_are_added_up_by_their_own_dates_and_that_is_said(zone, form):
    midnights = pd.date_range("2023-01-10", "2023-04-30", tz=zone).tz_convert("UTC")
    text = "\n".join(f"{time},1" for time in midnights.strftime(form))
    series = Source(text.encode(), per="month").series()
    assert list(series.values) == [22, 28, 31, 30]
    assert "taken for midnight" in series.timeline.remarks[0]


@pytest.mark.parametrize(
    ("freq", "start"), [("B", "01-10 16:00"), ("D", "01-01 18:00"), ("D", "01-10 12:00")]
)
def test_other_times_in_utc_keep_their_dates(freq, start):
    times = pd.date_range(f"2023-{start}", periods=40, freq=freq, tz="UTC")
    assert timeline_of(times).labels() == list(times.strftime("%F"))


@pytest.mark.parametrize("freq", "DMQY")
@pytest.mark.parametrize("form", [None, "%F %T.%f", "%FT%T.999Z"])
def test_the_last_instant_of_a_period_lies_within_it(freq, form):
    periods = pd.period_range("2021-01-01", periods=14, freq=freq)
    ends = periods.end_time
    assert timeline_of(ends.strftime(form) if form else ends).labels() == list(map(str, periods))


def test_a_market_s_close_in_utc_is_no_midnight():
    closes = pd.date_range("2024-02-05 16:00", periods=60, freq="B", tz="America/New_York")
    assert timeline_of(closes.tz_convert("UTC")).labels() == list(closes.strftime("%F"))
    winter = pd.date_range("2024-01-10 16:00", periods=30, tz="Europe/London")
    assert timeline_of(winter).labels() == list(winter.strftime("%F"))
    ends = pd.date_range("2024-01-31 23:59:59", periods=9, freq="ME", tz="UTC")
    assert timeline_of(ends).labels()[0] == "2024-01"


def test_reading_needs_only_numpy():
    script = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "babel", "bplib", "zoneinfo", "charset_normalizer"]))
from readseries import Source
print(Source(b"m,v\\nmai 2021,1\\njuin 2021,2", encoding="utf-8").series().timeline.labels())"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "['2021-05', '2021-06']\n", result.stderr
