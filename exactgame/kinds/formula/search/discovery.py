"""Cover the parameters of a formula matrix with theorems: sample, lift, and see where it holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from exactgame.checking.cases.templates import (
    Mixture,
    Step,
    guarantee_steps,
    is_proved,
    whole_names,
)
from exactgame.checking.cases.written import secures
from exactgame.errors import InputError, OutOfTimeError, UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.points import holds_at, negation
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, all_of, any_of, make, substitute, symbol
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.candidates import Candidate, Hints, hinted, sampled
from exactgame.kinds.formula.search.domains import (
    Point,
    domain_of,
    gaps,
    least_values,
    pinned,
    tidy,
    union,
)
from exactgame.kinds.formula.search.frames import Frame, frames
from exactgame.kinds.formula.search.literals import with_large_numbers_free
from exactgame.kinds.formula.search.samples import (
    MAX_CHOICES,
    Sample,
    choices_at,
)
from exactgame.kinds.formula.search.validity import region_near
from exactgame.running import STOPPED, progress

MAX_THEOREMS = 24
MAX_SMALL_CASES = 64
MAX_FRAMES = 60


@dataclass(frozen=True, slots=True)
class Theorem:
    """Wherever `where` holds, this is the value, and these mixtures are optimal."""

    where: Term
    value: Term
    mixtures: tuple[Mixture, Mixture]
    point: Point | None = field(default=None, compare=False)
    """The one point of a small case, whose proof is a check on its matrix."""

    def steps(self, game: FormulaGame) -> list[Step]:
        both = (guarantee_steps(game, self.where, p, self.mixtures[p], self.value) for p in PLAYERS)
        return list(dict.fromkeys(step for steps in both for step in steps))

    def is_proved(self, game: FormulaGame) -> bool:
        """Whether the checker confirms it."""
        if self.point is None:
            return is_proved(self.steps(game), whole_names(game))
        return self.where == pinned(self.point) and all(
            secures(game, player, self.mixtures[player], self.value, self.point)
            for player in PLAYERS
        )


def _neighbourhood(point: Point, integers: frozenset[str]) -> Term:
    """The points to give up with this one: the same side of 0 and of ±1 for each real parameter,
    or if there is none, the same parities."""
    reals = [symbol(name) for name in point if name not in integers]
    sides = [make(op, x, k) for x in reals for k in (-1, 0, 1) for op in ("<=", ">")]
    parities = [make("==", make("%", symbol(name), 2), k) for name in point for k in (0, 1)]
    return all_of(*(part for part in sides or parities if holds_at(part, point)))


class Discovery:
    """A search for theorems. `hints` are mixtures for each player, to be tried first."""

    def __init__(self, game: FormulaGame, floats: bool = True, hints: Hints = ((), ())) -> None:
        self.game, self.floats, self.hints = game, floats, hints
        self.integers = whole_names(game)
        self.domain = domain_of(game)
        self.theorems: list[Theorem] = []
        self.unsolved: list[Term] = [self.domain]
        self.stopped = False
        self.obstacle = "No pattern that is known here fits the optimal strategies of small cases."
        self._period = 1
        self._tries = iter(range(MAX_FRAMES))
        self._samples: dict[Term, Sample] = {}

    def run(self) -> "Discovery":
        """Search until all is covered, nothing more is found, or time is up."""
        try:
            self._update()
            self._search()
            if self.unsolved and self.theorems and any(self.hints):
                self._borrow(self.game, {})
            if self.unsolved and (general := with_large_numbers_free(self.game))[1]:
                self._borrow(*general)
        except STOPPED:
            self.stopped, self.obstacle = True, "The search ran out of time."
        except UndecidedError as error:
            self.obstacle = f"The search gave up: {error}."
        return self

    def sample(self, point: Point) -> Sample:
        if pinned(point) not in self._samples:
            progress(f"solving the matrix at {point_text(point)}")
            self._samples[pinned(point)] = Sample(self.game, point, self.floats)
        return self._samples[pinned(point)]

    def small_case(self, point: Point) -> Theorem:
        sample = self.sample(point)
        return Theorem(pinned(point), sample.value, (sample.entries(0), sample.entries(1)), point)

    def uncovered(self, theorems: Sequence[Theorem]) -> Term:
        """The part of the domain that none of the theorems settles."""
        regions = [each.where for each in theorems]
        if self.stopped and self.game.parameters != self.game.integers:
            return all_of(self.domain, *map(negation, regions))
        return union(gaps(self.domain, regions, self.integers), self.integers)

    def _update(self) -> None:
        self.unsolved = gaps(self.domain, (each.where for each in self.theorems), self.integers)

    def _search(self) -> None:
        tried: list[Term] = []
        while self.unsolved and len(tried) < 3:
            small = sum(each.point is not None for each in self.theorems)
            if small >= MAX_SMALL_CASES or len(self.theorems) - small >= MAX_THEOREMS:
                self.obstacle = "The answer falls into more pieces than the limit allows."
                return
            unsolved = all_of(any_of(*self.unsolved), *map(negation, tried))
            corner = least_values(unsolved, sorted(self.game.integers), self.integers)
            if corner is None:
                return
            options = list(frames(self.game, unsolved, corner))
            if theorem := self._theorem_from(options):
                self._add(theorem)
            else:
                tried.append(_neighbourhood(options[0].base if options else corner, self.integers))

    def _theorem_from(self, options: list[Frame]) -> Theorem | None:
        """Try each frame, and first those with the period that served last."""
        for frame in sorted(options, key=lambda frame: frame.period != self._period > 1):
            if len(frame.points) > 1 and next(self._tries, None) is None:
                raise UndecidedError(f"it has tried {MAX_FRAMES} sets of samples, the limit")
            if theorem := self._theorem(frame):
                self._period = max(self._period, frame.period)
                return theorem
        return None

    def _add(self, theorem: Theorem) -> None:
        """Keep the theorem, in place of those that it makes needless."""
        self.theorems = [
            each for each in self.theorems if gaps(each.where, [theorem.where], self.integers)
        ] + [theorem]
        self._update()

    def _borrow(self, general: FormulaGame, numbers: Point) -> None:
        """Search another game afresh, which is this one once the numbers are put in.

        A game that changes at n = 10**6 cannot be sampled there, but one with a name for it can.
        """
        inner = Discovery(general, self.floats)
        inner._update()
        inner._search()
        for each in inner.theorems:
            with suppress(InputError):
                parts = (each.where, each.value, each.mixtures)
                where, value, mixtures = map_leaves(lambda t: substitute(t, numbers), parts)
                if where is not False and any(
                    gaps(u, [negation(where)], self.integers) for u in self.unsolved
                ):
                    theorem = Theorem(tidy(where, self.integers), simplified(value), mixtures)
                    if theorem.is_proved(self.game):
                        self._add(theorem)
        self._search()

    def _theorem(self, frame: Frame) -> Theorem | None:
        """A theorem whose region holds the frame."""
        writable = all(choices_at(self.game, p) <= MAX_CHOICES for p in (frame.base, frame.beyond))
        if writable and len(frame.points) == 1 and self.game.parameters == self.game.integers:
            return self.small_case(frame.base)
        if not writable:
            self.obstacle = (
                self.obstacle if self._samples else "The matrices are too large to sample."
            )
        for mixtures, value in self._candidates(frame, writable):
            theorem = Theorem(self.domain, value, mixtures)
            steps = theorem.steps(self.game)
            try:
                where = region_near(self.game, self.domain, steps, frame.base, frame.period)
            except OutOfTimeError:
                raise
            except UndecidedError:
                where = None
            if where is not None and holds_at(where, frame.beyond) and holds_at(where, frame.far):
                theorem = replace(theorem, where=where)
                if theorem.is_proved(self.game):
                    return theorem
            self.obstacle = (
                "Strategies were found that fit small cases, but no template proved them."
            )
        return None

    def _candidates(self, frame: Frame, writable: bool) -> Iterator[Candidate]:
        yield from hinted(self.game, frame, self.hints)
        if writable:
            yield from sampled(self.game, frame, list(map(self.sample, frame.points)), self.hints)
