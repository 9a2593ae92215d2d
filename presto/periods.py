"""The century or the period that a year falls in."""

from collections.abc import Iterable
from typing import Literal

Periods = Literal["centuries"] | int | dict[str, tuple[int, int]]  # or slices of so many years, or named spans

UNDATED, OUTSIDE = "undated", "other years"
# Centuries and slices start in 1501. But presto's period starts in 1500, the date of any text "about 1500".
EARLY_YEAR, _FIRST_YEAR = 1500, 1501


def _counted_as(year: int) -> int:
    return _FIRST_YEAR if year == EARLY_YEAR else year


def century(year: int) -> int:
    return (_counted_as(year) + 99) // 100


def period_of(year: int | None, periods: Periods) -> str:
    if year is None:
        return UNDATED
    if isinstance(periods, dict):
        return next((name for name, (first, last) in periods.items() if first <= year <= last), OUTSIDE)
    if periods == 1:
        return str(year)
    if isinstance(periods, int):
        first = _counted_as(year) - (_counted_as(year) - _FIRST_YEAR) % periods
        return f"{first}-{first + periods - 1}"
    return str(century(year))


def in_order(years: Iterable[int | None], periods: Periods) -> list[str]:
    """The periods that these years fall in, the earliest first, and then what is in no period."""
    found = dict.fromkeys(period_of(year, periods) for year in sorted(set(years), key=lambda year: year or 0))
    return sorted(found, key=lambda name: (name == UNDATED, name == OUTSIDE))
