"""A series' periods: what they are called, when they are, and their places in the seasons."""

import datetime
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from readseries.arrays import DAY, Array, Whole, first_days, months_of

#: The units of the clock, in milliseconds.
CLOCK = {"D": DAY, "h": 3_600_000, "min": 60_000, "s": 1000, "ms": 1}
#: The other units, in months, or else they are weeks or counts. Those that pandas has go by its
#: names.
MONTHS = {"Y": 12, "Q": 3, "M": 1, "half-year": 6, "fiscal year": 12, "fiscal quarter": 3}
_LABELS: dict[str, Callable[[int], str]] = {
    "Y": lambda n: f"{1970 + n}",
    "count": str,
    "Q": lambda n: f"{1970 + n // 4}Q{n % 4 + 1}",
    "M": lambda n: f"{1970 + n // 12}-{n % 12 + 1:02}",
    "half-year": lambda n: f"{1970 + n // 2}-S{n % 2 + 1}",
    "week": lambda n: f"{datetime.date(1970, 1, 1) + datetime.timedelta(weeks=n):%G-W%V}",
    "fiscal year": lambda n: f"{1970 + n}-{(1971 + n) % 100:02}",
    "fiscal quarter": lambda n: f"{_LABELS['fiscal year'](n // 4)} Q{n % 4 + 1}",
}
#: How many milliseconds the local clock is ahead of UTC, at each of some moments in UTC.
Zone = Callable[[Whole], Whole]


@dataclass(frozen=True)
class Offsets:
    """A zone as a file shows it. The newest offset holds from then on."""

    changes: tuple[int, ...]
    ahead: tuple[int, ...]

    def __call__(self, utc: Whole) -> Whole:
        return np.array(self.ahead, np.int64)[np.searchsorted(self.changes, utc, "right")]


class Calendar(NamedTuple):
    """Periods fall on the ticks `slots` of every `cycle` ticks."""

    cycle: int
    slots: Whole

    def position(self, ticks: Whole) -> Whole:
        cycles, rest = np.divmod(ticks, self.cycle)
        return np.asarray(cycles * len(self.slots) + np.searchsorted(self.slots, rest))

    def ticks(self, positions: Whole) -> Whole:
        cycles, slot = np.divmod(positions, len(self.slots))
        return np.asarray(cycles * self.cycle + self.slots[slot])


class Season(NamedTuple):
    #: What repeats: "day", "week", "month" or "year".
    cycle: str
    #: How many periods that usually is.
    length: int
    #: Each period's place in it, from 0 to `size` - 1. Months and years have more than periods.
    places: Whole
    size: int


@dataclass(frozen=True, eq=False)
class Timeline:
    """`ticks` count the `unit` from the start of 1970, in UTC if there is a `zone`."""

    ticks: Whole
    unit: str
    zone: Zone | None = None
    calendar: Calendar = Calendar(1, np.zeros(1, np.int64))
    #: The month or the day on which tick 0 begins, for years, quarters and weeks that are shifted.
    origin: int = 0
    #: What the user should know of how the periods were read, in sentences.
    remarks: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.ticks)

    def __getitem__(self, which: Any) -> Self:
        return replace(self, ticks=np.atleast_1d(self.ticks[which]))

    def following(self, count: int) -> Self:
        last = self.calendar.position(self.ticks[-1:])
        return replace(self, ticks=self.calendar.ticks(last + np.arange(1, count + 1)))

    def extended(self, count: int) -> Self:
        """These periods, and the `count` that follow."""
        return replace(self, ticks=np.append(self.ticks, self.following(count).ticks))

    def labels(self) -> list[str]:
        """Each period as text. A time in a zone has the offset that was in force."""
        if self.unit in _LABELS:
            return list(map(_LABELS[self.unit], self.ticks.tolist()))
        if self.unit == "W":
            first, last = (Timeline(self.local(end) // DAY, "D").labels() for end in (False, True))
            return list(map("{}/{}".format, first, last))
        utc = self.ticks * CLOCK[self.unit]
        if self.zone is None:
            shown = {"h": "m", "min": "m"}.get(self.unit, self.unit)
            times = utc.astype("datetime64[ms]").astype(f"datetime64[{shown}]")
            return [text.replace("T", " ") for text in times.astype(str).tolist()]
        ahead = self.zone(utc).astype("timedelta64[ms]")
        local = zip((utc.astype("datetime64[ms]") + ahead).tolist(), ahead.tolist(), strict=True)
        return [str(time.replace(tzinfo=datetime.timezone(offset))) for time, offset in local]

    def local(self, end: bool = False) -> Whole:
        """When each period starts, or its last millisecond. A fiscal year starts in January."""
        ticks = self.ticks + end
        if self.unit in MONTHS:
            return DAY * first_days(MONTHS[self.unit] * ticks + self.origin) - end
        if self.unit not in CLOCK:  # 1970 began on a Thursday, and an ISO week begins on a Monday
            return DAY * (7 * ticks + (self.origin if self.unit == "W" else -3)) - end
        moments = CLOCK[self.unit] * ticks - end
        return moments if self.zone is None else moments + self.zone(moments)

    def times(self) -> Any:
        """The starts for an axis: by the clock as it stands at the end, so no hour comes twice."""
        if self.unit == "count":
            return self.ticks
        ahead = self[-1:].local() - (plain := replace(self, zone=None))[-1:].local()
        return (plain.local() + ahead).astype("datetime64[ms]")

    def seasons(self, ahead: int = 0) -> list[Season]:
        """The seasons that the calendar suggests, shortest first, for `ahead` more periods too."""
        if self.unit == "count":
            return []
        whole, (step, slots) = self.extended(ahead), self.calendar
        if self.unit in MONTHS:
            length, rest = divmod(12, step * MONTHS[self.unit])
            found = [] if rest else [Season("year", length, whole.ticks // step % length, length)]
        elif self.unit not in CLOCK or (self.unit, step, len(slots)) == ("D", 7, 1):
            # A week's place is the date of its middle day.
            days, weeks = (whole.ticks, 1) if self.unit == "D" else (whole.local() // DAY + 3, step)
            places = np.minimum(days - first_days(months_of(days) // 12 * 12), 364)
            found = [] if 52 % weeks else [Season("year", 52 // weeks, places, 365)]
        else:
            found = whole._seasons_of_the_clock()
        return [season for season in found if season.length > 1]

    def _seasons_of_the_clock(self) -> list[Season]:
        (step, slots), day = self.calendar, DAY // CLOCK[self.unit]
        if 7 * day % step:
            return []
        monday = self.calendar.position(np.array([4 * day], np.int64))
        count = self.calendar.position(self.local() // CLOCK[self.unit]) - monday
        week = 7 * day // step * len(slots)
        weekly = Season("week", week, count % week, week)
        if self.unit == "D":
            return [weekly, *self._seasons_of_days(week)]
        daily = len(np.unique(slots % day)) if len(slots) > 1 else 0 if day % step else day // step
        return (
            [Season("day", daily, count % daily, daily), weekly] if 0 < daily < week else [weekly]
        )

    def _seasons_of_days(self, week: int) -> list[Season]:
        in_a_year, size = week * 365.25 / 7, 4 * week + min(week, 3)
        months = months_of(self.ticks)
        start, now, end = map(
            self.calendar.position, (first_days(months), self.ticks, first_days(months + 1))
        )
        # Bills fall on a month's first working day, or on its last, whatever the date.
        in_month = np.where(now == end - 1, size - 1, now - start)
        leap_year = first_days(24 + months % 12) - first_days(np.array([24]))  # 1972
        in_year = leap_year + self.ticks - first_days(months)
        return [
            Season("month", round(in_a_year / 12), in_month, size),
            Season("year", round(in_a_year), in_year, 366),
        ]


@dataclass(frozen=True, eq=False)
class Series:
    name: Hashable
    #: Oldest first, with NaN in each missing period.
    values: Array
    #: None if the values are only counted.
    timeline: Timeline | None = None
    #: Whether its file marks it as a percentage.
    percent: bool = False
