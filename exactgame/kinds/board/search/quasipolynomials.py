"""The forms of a board's value for which strategies can be sought, fitted to small cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactgame.exact.numbers import Rational, to_rational

MAX_PERIOD = 12


@dataclass(frozen=True, slots=True)
class QuasiPolynomial:
    """The value rise·n + intercepts[n % period], for n rounds from `first` on.

    Where there is a `ratio`, geometric[n % period]·ratio**n is added to that.
    """

    first: int
    rise: Any
    intercepts: tuple[Any, ...]
    ratio: Rational = 0
    geometric: tuple[Rational, ...] = ()

    @property
    def period(self) -> int:
        return len(self.intercepts)

    def at(self, rounds: int) -> Any:
        fading = self.geometric[rounds % self.period] * self.ratio**rounds if self.ratio else 0
        return self.rise * rounds + self.intercepts[rounds % self.period] + fading


def fit_linear(values: Sequence[Rational]) -> QuasiPolynomial | None:
    """The form of least period that the values for 1, 2, ... rounds follow for long enough."""
    count = len(values)
    for period in range(1, min(MAX_PERIOD, count // 4) + 1):
        rises = [values[k + period] - values[k] for k in range(count - period)]
        start = len(rises)
        while start and rises[start - 1] == rises[-1]:
            start -= 1
        if len(rises) - start >= max(3, period + 1, count // 8):
            rise = to_rational(Fraction(rises[-1], period))
            last = sorted(range(count - period + 1, count + 1), key=lambda n: n % period)
            return QuasiPolynomial(
                start + 1, rise, tuple(to_rational(values[n - 1] - rise * n) for n in last)
            )
    return None


def fit_geometric(
    values: Sequence[Rational], ratio: Fraction, period: int
) -> QuasiPolynomial | None:
    """A form with this ratio and period that the values follow for long enough."""
    for shorter in (k for k in range(1, period + 1) if period % k == 0):
        if (form := _fitted(values, ratio, shorter)) is not None:
            times = period // shorter
            return replace(
                form, intercepts=form.intercepts * times, geometric=form.geometric * times
            )
    return None


def _fitted(values: Sequence[Rational], ratio: Fraction, period: int) -> QuasiPolynomial | None:
    count, fits = len(values), []
    if count < 5 * period:
        return None
    for n in sorted(range(count - period + 1, count + 1), key=lambda n: n % period):
        early, middle, late = (values[n - 1 - k * period] for k in (2, 1, 0))
        shrink = ratio**period
        fading = (early - 2 * middle + late) / (ratio ** (n - 2 * period) * (1 - shrink) ** 2)
        rise = (late - middle - fading * ratio ** (n - period) * (shrink - 1)) / period
        fits.append(tuple(map(to_rational, (rise, late - rise * n - fading * ratio**n, fading))))
    rises, intercepts, geometric = zip(*fits, strict=True)
    form, first = QuasiPolynomial(1, rises[0], intercepts, ratio, geometric), count + 1
    while first > 1 and form.at(first - 1) == values[first - 2]:
        first -= 1
    return (
        QuasiPolynomial(first, form.rise, intercepts, ratio, geometric)
        if first <= count - 4 * period
        else None
    )
