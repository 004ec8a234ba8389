"""Cover the parameters of a formula matrix with pieces: sample, lift, and see where it holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from exactgame.checking.cases.feasible import least_values
from exactgame.checking.cases.steps import Step, is_proved
from exactgame.checking.mixtures import MAX_CHOICES, choices_at, guarantee_steps, whole_names
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.errors import InputError, OutOfTimeError, UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import (
    Point,
    Term,
    all_of,
    any_of,
    is_algebraic,
    make,
    negation,
    parts_of,
    pinned,
    substitute,
    symbol,
    without_wholeness,
)
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.candidates import Candidate, Hints, hinted, sampled
from exactgame.kinds.formula.search.frames import Frame, frames
from exactgame.kinds.formula.search.literals import with_large_numbers_free
from exactgame.kinds.formula.search.samples import Sample
from exactgame.kinds.formula.search.validity import region_near
from exactgame.running import STOPPED, progress
from exactgame.solvers.whole_conditions import gaps, tidy, union

MAX_PIECES = 24
MAX_SMALL_CASES = 64
MAX_FRAMES = 60


def _steps(game: FormulaGame, piece: Piece) -> list[Step]:
    both = (
        guarantee_steps(game, piece.where, p, piece.strategies[p], piece.value) for p in PLAYERS
    )
    return list(dict.fromkeys(step for steps in both for step in steps))


def _short_domain(game: FormulaGame) -> Term:
    """Where to search. A condition such as `2**n > 9` is left out, as no size is found in it."""
    whole, integers = checker_of(game).domain, whole_names(game)
    domain = all_of(*filter(is_algebraic, parts_of(whole, "and")))
    return (
        domain
        if domain == without_wholeness(game.where)
        else union(gaps(domain, (), integers), integers)
    )


def _neighbourhood(point: Point, integers: frozenset[str]) -> Term:
    """The points to give up with this one: the same side of 0 and of ±1 for each real parameter,
    or if there is none, the same parities."""
    reals = [symbol(name) for name in point if name not in integers]
    sides = [make(op, x, k) for x in reals for k in (-1, 0, 1) for op in ("<=", ">")]
    parities = [make("==", make("%", symbol(name), 2), k) for name in point for k in (0, 1)]
    return all_of(*(part for part in sides or parities if holds_at(part, point)))


class Discovery:
    """A search for pieces. `hints` are mixtures for each player, to be tried first."""

    def __init__(self, game: FormulaGame, floats: bool = True, hints: Hints = ((), ())) -> None:
        self.game, self.floats, self.hints = game, floats, hints
        self.integers = whole_names(game)
        self.domain = _short_domain(game)
        self.pieces: list[Piece] = []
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
            if self.unsolved and self.pieces and any(self.hints):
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

    def small_case(self, point: Point) -> Piece:
        sample = self.sample(point)
        return Piece(
            pinned(point), sample.value, (sample.entries(0), sample.entries(1)), point=point
        )

    def _update(self) -> None:
        self.unsolved = gaps(self.domain, (each.where for each in self.pieces), self.integers)

    def _search(self) -> None:
        tried: list[Term] = []
        while self.unsolved and len(tried) < 3:
            small = sum(bool(each.point) for each in self.pieces)
            if small >= MAX_SMALL_CASES or len(self.pieces) - small >= MAX_PIECES:
                self.obstacle = "The answer falls into more pieces than the limit allows."
                return
            unsolved = all_of(any_of(*self.unsolved), *map(negation, tried))
            corner = least_values(unsolved, sorted(self.game.integers), self.integers)
            if corner is None:
                return
            options = list(frames(self.game, unsolved, corner))
            if piece := self._piece_from(options):
                self._add(piece)
            else:
                tried.append(_neighbourhood(options[0].base if options else corner, self.integers))

    def _piece_from(self, options: list[Frame]) -> Piece | None:
        """Try each frame, and first those with the period that served last."""
        for frame in sorted(options, key=lambda frame: frame.period != self._period > 1):
            if len(frame.points) > 1 and next(self._tries, None) is None:
                raise UndecidedError(f"it has tried {MAX_FRAMES} sets of samples, the limit")
            if piece := self._piece(frame):
                self._period = max(self._period, frame.period)
                return piece
        return None

    def _add(self, piece: Piece) -> None:
        """Keep the piece, in place of those that it makes needless."""
        self.pieces = [
            each for each in self.pieces if gaps(each.where, [piece.where], self.integers)
        ] + [piece]
        self._update()

    def _borrow(self, general: FormulaGame, numbers: Point) -> None:
        """Search another game afresh, which is this one once the numbers are put in.

        A game that changes at n = 10**6 cannot be sampled there, but one with a name for it can.
        """
        inner = Discovery(general, self.floats)
        inner._update()
        inner._search()
        for each in inner.pieces:
            with suppress(InputError):
                parts = (each.where, each.value, each.strategies)
                where, value, mixtures = map_leaves(lambda t: substitute(t, numbers), parts)
                if where is not False and any(
                    gaps(u, [negation(where)], self.integers) for u in self.unsolved
                ):
                    piece = Piece(tidy(where, self.integers), simplified(value), mixtures)
                    if is_proved(_steps(self.game, piece), self.integers):
                        self._add(piece)
        self._search()

    def _piece(self, frame: Frame) -> Piece | None:
        """A piece whose region holds the frame."""
        writable = all(choices_at(self.game, p) <= MAX_CHOICES for p in (frame.base, frame.beyond))
        if writable and len(frame.points) == 1 and self.game.parameters == self.game.integers:
            return self.small_case(frame.base)
        if not writable:
            self.obstacle = (
                self.obstacle if self._samples else "The matrices are too large to sample."
            )
        for mixtures, value in self._candidates(frame, writable):
            piece = Piece(self.domain, value, mixtures)
            steps = _steps(self.game, piece)
            try:
                where = region_near(self.game, self.domain, steps, frame.base, frame.period)
            except OutOfTimeError:
                raise
            except UndecidedError:
                where = None
            if where is not None and holds_at(where, frame.beyond) and holds_at(where, frame.far):
                piece = replace(piece, where=where)
                if is_proved(_steps(self.game, piece), self.integers):
                    return piece
            self.obstacle = (
                "Strategies were found that fit small cases, but no template proved them."
            )
        return None

    def _candidates(self, frame: Frame, writable: bool) -> Iterator[Candidate]:
        yield from hinted(self.game, frame, self.hints)
        if writable:
            yield from sampled(self.game, frame, list(map(self.sample, frame.points)), self.hints)
