"""Prove the steps of a claim, or else find the least point at which the claim fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from exactgame.checking.cases.cases import Case
from exactgame.checking.cases.feasible import possible
from exactgame.checking.cases.templates import Outcome, Step, examine, outcome, side, whole_names
from exactgame.claims.model import Finding, refuted, undecided
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.points import holds_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, all_of, any_of, free_names, make, substitute, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import point_text
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.mixtures import SIDES, index_label, label_line, label_text
from exactgame.kinds.formula.search.domains import (
    Point,
    least_values,
    pinned,
    points_of,
    some_point,
)
from exactgame.kinds.formula.search.samples import MAX_CHOICES, choices_at
from exactgame.report.document import Line, joined
from exactgame.running import progress, tick

MAX_POINTS = 300
MAX_WRITTEN = 100_000
"""How many entries, in all, the matrices may have on which a claim is tried one by one."""

_OPPOSITES = {"==": ("<", ">"), ">=": ("<",), "<=": (">",)}

Wording = Callable[[Step, Outcome, Point], Finding]


@dataclass
class Settling:
    """A claim holds if its steps do, apart from `open`: sets where no step speaks for it."""

    game: FormulaGame
    steps: Sequence[Step]
    wording: Wording
    """The refutation, from a step that fails at a point."""
    check_at: Callable[[Point], Finding]
    """The verdict on the matrix at a point of the whole parameters."""
    open: Sequence[Term] = ()
    obstacle: str = ""
    cleared: list[Point] = field(default_factory=list)
    """The points that no step proved, and at which the claim was then checked."""
    _written: int = 0

    def objection(self) -> Finding | None:
        """None if the claim is proved."""
        integers, names = whole_names(self.game), sorted(self.game.integers)
        doubts = [e for step in self.steps for e in examine(step, integers) if e.verdict != "holds"]
        suspect = any_of(*self.open, *(each.where for each in doubts))
        for point in points_of(suspect, names, integers):
            progress(f"trying {point_text(point)}")
            finding = self._judge(point) if len(self.cleared) < MAX_POINTS else None
            if finding is None or finding.verdict == "undecided":
                break
            if finding.verdict == "refuted":
                return self._located(finding, point, smallest=True)
            self.cleared.append(point)
        else:
            return None
        failing = any_of(*(each.where for each in doubts if each.verdict != "unknown"))
        for point in islice(points_of(failing, names, integers), 3):
            if finding := self._refutation(point):
                return self._located(finding, point, smallest=False)
        return undecided(self._why(doubts), self._range())

    def _judge(self, point: Point) -> Finding | None:
        integers = whole_names(self.game)
        if finding := self._refutation(point):
            return finding
        fixed = tuple(point.items())
        outcomes = (each for step in self.steps for each in examine(step, integers, fixed))
        is_open = any(possible(all_of(each, pinned(point)), integers) for each in self.open)
        if not is_open and all(each.verdict == "holds" for each in outcomes):
            return Finding("proved", "")
        choices = choices_at(self.game, point)
        self._written += choices**2
        if choices > MAX_CHOICES or self._written > MAX_WRITTEN:
            return self._contradiction(point)
        return self.check_at(point)

    def _refutation(self, point: Point) -> Finding | None:
        """A failure of a step at these sizes, confirmed with every name fixed."""
        integers = whole_names(self.game)
        for step in self.steps:
            names = sorted(free_names(step.given, step.left, step.right) - point.keys())
            for each in examine(step, integers, tuple(point.items())):
                if each.verdict not in ("fails", "undefined"):
                    continue
                try:
                    indices = least_values(
                        each.where, [x for x in names if x in integers], integers
                    )
                    found = some_point(all_of(each.where, pinned(indices or {})), integers) or {}
                except UndecidedError:
                    tick()
                    continue
                witness = point | {name: found.get(name, 0) for name in names}
                result = outcome(Case(integers), step, witness)
                if result and not result.conditions and result.verdict in ("fails", "undefined"):
                    return self.wording(step, result, witness)
        return None

    def _contradiction(self, point: Point) -> Finding | None:
        """A comparison whose opposite is proved at a size where its sums cannot be written out."""
        integers = whole_names(self.game)
        for step in self.steps:
            names = free_names(step.given, step.left, step.right)
            if step.topic != "identity" or names - point.keys() or not holds_at(step.given, point):
                continue
            # Bounds in place of an equation keep the sums as formulas.
            bounds = (make(op, symbol(x), k) for x, k in point.items() for op in ("<=", ">="))
            there = replace(step, given=all_of(*bounds))
            for op in _OPPOSITES.get(step.op, ()):
                found = examine(replace(there, op=op), integers)
                if found and all(each.verdict == "holds" for each in found):
                    sides = Outcome((), (), "fails", step.left, step.right)
                    return self.wording(step, found[0] if len(found) == 1 else sides, point)
        return None

    def _located(self, finding: Finding, point: Point, smallest: bool) -> Finding:
        at = {name: term_text(value) for name, value in point.items()}
        sizes = joined((symbol(name), " = ", value) for name, value in point.items())
        lead: Line = ("It first fails at ", sizes, ". ")
        if not smallest:
            lead = ("It fails at ", sizes, ", and perhaps earlier. ")
        witness = {**finding.witness, "at": at | dict(finding.witness.get("at", {}))}
        return replace(finding, reason=(lead, finding.reason), witness=witness)

    def _why(self, doubts: Sequence[Outcome]) -> str:
        if reasons := [each.reason for each in doubts if each.verdict == "unknown"]:
            return f"No template applies: {reasons[0]}."
        return self.obstacle if self.open else "An inequality was neither proved nor refuted."

    def _range(self) -> str:
        if not self.cleared:
            return ""
        return f" It holds in every case up to {point_text(self.cleared[-1])}, which is no proof."


def reals_at(game: FormulaGame, point: Point) -> tuple[Line, dict[str, str]]:
    """The point's real coordinates: as the start of a sentence, and for a witness."""
    reals = {x: value for x, value in point.items() if x not in whole_names(game)}
    listed = joined((symbol(name), " = ", value) for name, value in reals.items())
    return ("Take ", listed, ". ") if reals else (), {x: term_text(v) for x, v in reals.items()}


def strategy_wording(game: FormulaGame, player: int, optimal: bool = False) -> Wording:
    """Refutations for the steps of a guarantee. If `optimal`, its amount is the value."""

    def wording(step: Step, result: Outcome, point: Point) -> Finding:
        take, at = reals_at(game, point)
        whose = 1 - player if step.topic == "reply" else player
        spelled = step.label or index_label(side(game, whose))
        label = tuple(substitute(part, point) for part in spelled)
        choice = (f"{SIDES[whose]} ", label_line(label))
        if step.topic == "payoff":
            raise InputError(f"the game is not defined at {point_text(point)}: {result.reason}")
        if result.verdict == "undefined":
            return refuted(take, f"A formula has no value there: {result.reason}.", at=at)
        if step.topic == "reply":
            verb = (" it earns only ", " it concedes ")[player]
            witness: dict[str, Json] = {
                "at": at,
                "reply": f"{SIDES[whose]} {label_text(label)}",
                "payoff": term_text(result.left),
            } | ({"value": term_text(result.right)} if optimal else {})
            short = (f", and the {'value' if optimal else 'amount claimed'} is ", result.right, ".")
            return refuted(take, "Against ", choice, verb, result.left, short, **witness)
        faults: dict[str, Line] = {
            "weight": ("it gives ", choice, " the negative probability ", result.left),
            "label": ("it gives weight to ", choice, ", which does not exist"),
            "total": ("its probabilities add up to ", result.left, ", not 1"),
        }
        return refuted(take, "This is not a strategy: ", faults[step.topic], ".", at=at)

    return wording
