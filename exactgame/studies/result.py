"""The result of `study`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from exactgame.answers.answer import Answer
from exactgame.answers.base import Result
from exactgame.answers.boundaries import Boundaries, readable_condition
from exactgame.answers.layout import Layout
from exactgame.answers.solving import stop_reason
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import End
from exactgame.checking.trends import require_variation, whole_names
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.asymptotics import Limit
from exactgame.exact.leaves import map_leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names, symbol
from exactgame.formats.fields import Json, suggestion
from exactgame.games.base import Game
from exactgame.kinds.display import game_heading
from exactgame.loading.tables import game_keys
from exactgame.report.decimals import about
from exactgame.report.document import (
    Block,
    Bullets,
    Cases,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
)
from exactgame.running import tick
from exactgame.studies.search import OPS, Place, Search
from exactgame.studies.values import value_theorems

T = TypeVar("T")

_VERBS = {"increasing": "rises", "decreasing": "falls", "constant": "is constant"}
_SLOPES = {"increasing": "positive", "decreasing": "negative", "constant": "zero"}


@dataclass(frozen=True, slots=True)
class Landmark:
    """A maximum, a minimum or a limit, in sympy. `where` is for the other parameters."""

    value: Any
    at: Any
    attained: bool
    where: Any


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """How the value depends on one parameter. A part that could not be proved is None.

    Conditions and formulas are sympy's. With other parameters free, the parts depend on them.
    """

    _type = "study"
    _opening = 2
    answer: Answer
    """The solution that was studied."""
    parameter: str
    _directions: Mapping[str, Term | None]
    _slopes: Sequence[tuple[Term, Term]] | None
    _extrema: Mapping[str, Sequence[Place] | None]
    _limits: Sequence[Place] | None
    _open: Mapping[str, str]
    """Why each part that is None is undecided."""

    @property
    def increasing(self) -> Any:
        """The condition under which the value rises; for a whole parameter, to the next size."""
        return map_leaves(self.answer._sympy, self._shown("increasing"))

    @property
    def decreasing(self) -> Any:
        """The condition under which it falls."""
        return map_leaves(self.answer._sympy, self._shown("decreasing"))

    @property
    def constant(self) -> Any:
        """The condition under which it stays the same."""
        return map_leaves(self.answer._sympy, self._shown("constant"))

    @property
    def derivative(self) -> Any:
        """A `Piecewise`. At a breakpoint it gives the slope on one side."""
        from sympy import Piecewise

        cases = [tuple(map(self.answer._sympy, case[::-1])) for case in self._slopes or ()]
        return Piecewise(*cases) if cases else None

    @property
    def maximum(self) -> Landmark | None:
        """The greatest value, or the least bound if it is not `attained`, and where that is."""
        return self._extremum("maximum")

    @property
    def minimum(self) -> Landmark | None:
        """The least value, likewise."""
        return self._extremum("minimum")

    @property
    def limits(self) -> tuple[Landmark, ...] | None:
        """What the value tends to at each end of the domain."""
        return None if self._limits is None else tuple(map(self._public, self._limits))

    @property
    def exit_code(self) -> int:
        return 3 if self._open else 0

    def _number(self, amount: Limit) -> Any:
        if not isinstance(amount, str):
            return self.answer._number(amount)
        from sympy import oo

        return oo if amount == "inf" else -oo

    def _public(self, place: Place) -> Landmark:
        amount, at = self._number(place.amount), self._number(_where_to(place))
        return Landmark(amount, at, not isinstance(place.at, End), self.answer._sympy(place.where))

    def _extremum(self, key: str) -> Landmark | None:
        if not (places := self._extrema[key]):
            return None
        if len(found := list(map(self._public, places))) == 1:
            return found[0]
        from sympy import Piecewise, true

        value = Piecewise(*((each.value, each.where) for each in found))
        at = Piecewise(*((each.at, each.where) for each in found))
        return Landmark(value, at, all(each.attained for each in found), true)

    def _shown(self, key: str) -> Term | None:
        region = self._directions[key]
        if region is None or whole_names(self.answer.game):
            return region
        return readable_condition(region)

    def _data(self) -> dict[str, Json]:
        keys = game_keys(self.answer.game) | {"in": self.parameter}
        for key, places in self._extrema.items():
            keys[key] = places and _extremum_data(places)
        keys |= {key: map_leaves(term_text, self._shown(key)) for key in OPS}
        slopes = [{"where": term_text(w), "value": term_text(s)} for w, s in self._slopes or ()]
        keys["derivative"] = None if self._slopes is None else slopes
        keys["limits"] = self._limits and list(map(_limit_data, self._limits))
        return keys | ({"undecided": dict(self._open)} if self._open else {})

    def _document(self) -> Document:
        game, x = self.answer.game, symbol(self.parameter)
        layout = Layout(self.answer._solution)
        regions = [each for each in self._directions.values() if each is not None]
        layout.ends = ends = Boundaries(
            () if whole_names(game) else [*(w for _, w in layout.solution.values), *regions]
        )
        blocks: list[Block] = [*game_heading(game), *layout.value_blocks(), *ends.legend()]
        lines = [
            *(self._direction_line(key, layout) for key, each in self._directions.items() if each),
            *(
                line
                for key, places in self._extrema.items()
                for line in extremum_lines(key, x, places or ())
            ),
            *(_limit_line(x, each) for each in self._limits or ()),
            *(f"Undecided: {part}, as {reason}." for part, reason in self._open.items()),
        ]
        blocks += [Heading(("How the value depends on ", x), 2), Bullets(lines)]
        slopes = [
            (layout.solution.upright(w, slope), layout.readable(w))
            for w, slope in self._slopes or ()
        ]
        if len(slopes) == 1:
            blocks.append(Paragraph(("Derivative by ", x, ": ", slopes[0][0])))
        elif slopes:
            blocks.append(Cases(("Derivative by ", x), slopes))
        proved = "all that is not called undecided" if self._open else "each of these statements"
        return [*blocks, Paragraph(f"Proved: {proved}, from the formulas for the value.")]

    def _direction_line(self, key: str, layout: Layout) -> Line:
        x, region = symbol(self.parameter), cast("Term", self._directions[key])
        game = self.answer.game
        scope: Line = " throughout" if region is True else (" for ", layout.ends.readable(region))
        if self.parameter in whole_names(game):
            return ("From ", x, " to ", x + 1, f" the value {_VERBS[key]}", scope, ".")
        if len(game.parameters) > 1:
            return ("The slope in ", x, f" is {_SLOPES[key]}", scope, ".")
        return (f"The value {_VERBS[key]}", scope, ".")

    def _sheet(self) -> Table:
        rows: list[Sequence[Line]] = []
        for key, places in (*self._extrema.items(), ("limit", self._limits)):
            rows += [
                (key, _text(p.amount), _text(_where_to(p)), term_text(p.where))
                for p in places or ()
            ]
        rows += [
            (key, "", "", term_text(each)) for key in OPS if (each := self._shown(key)) is not None
        ]
        rows += [("derivative", slope, "", term_text(where)) for where, slope in self._slopes or ()]
        return Table(("item", "value", "at", "where"), rows)


def _where_to(place: Place) -> Limit:
    if not isinstance(end := place.at, End):
        return end
    return ("inf" if end.side < 0 else "-inf") if end.at is None else end.at


def _text(amount: Limit) -> str:
    return amount if isinstance(amount, str) else term_text(amount)


def _place_data(place: Place) -> dict[str, Json]:
    return {"value": _text(place.amount), "at": _text(_where_to(place))}


def _limit_data(place: Place) -> dict[str, Json]:
    side = "above" if cast("End", place.at).side > 0 else "below"
    return _place_data(place) | {"from": side, "where": term_text(place.where)}


def _extremum_data(places: Sequence[Place]) -> dict[str, Json]:
    """Several cases are also joined into one formula for each key."""
    cases = [
        _place_data(each)
        | {"attained": not isinstance(each.at, End), "where": term_text(each.where)}
        for each in places
    ]
    *others, last = cases
    whole = {
        key: "".join(f"({c[key]}) if ({c['where']}) else " for c in others) + str(last[key])
        for key in ("value", "at")
    }
    attained = {"attained": all(case["attained"] for case in cases)}
    return whole | attained | ({"cases": cases} if others else {})


def _amount(amount: Limit) -> Line:
    if isinstance(amount, str):
        return Math(amount.replace("inf", "∞").replace("-", "−"))
    return (amount, "" if free_names(amount) else about(amount))


def _going(x: Term, place: Place) -> Line:
    end = cast("End", place.at)
    side = "" if end.at is None else " from above" if end.side > 0 else " from below"
    return (x, " tends to ", _amount(_where_to(place)), side)


def _if(place: Place, opening: str) -> Line:
    return opening.capitalize() if place.where is True else ("If ", place.where, f", {opening}")


def extremum_lines(key: str, x: Term, places: Sequence[Place]) -> Iterator[Line]:
    for each in places:
        if not isinstance(each.at, End):
            yield (
                _if(each, f"the {key} is "),
                _amount(each.amount),
                ", at ",
                x,
                " = ",
                _amount(each.at),
                ".",
            )
        else:
            lead = _if(each, f"there is no {key}: the value approaches ")
            yield (lead, _amount(each.amount), " as ", _going(x, each), ".")


def _limit_line(x: Term, place: Place) -> Line:
    return (
        _if(place, "as "),
        _going(x, place),
        ", the value tends to ",
        _amount(place.amount),
        ".",
    )


def study_of(answer: Answer, name: str) -> Study:
    """Each part is sought by itself, so that one that is undecided leaves the others standing."""
    solution = answer._solution
    if solution.uncovered is not False:
        raise UndecidedError(f"a study needs the value on the whole domain, but {solution.reason}")
    require_variation(checker_of(solution.game), name)
    search, reasons = Search(solution.game, name, value_theorems(solution)), dict[str, str]()

    def part(title: str, find: Callable[[], T]) -> T | None:
        try:
            tick()
            return find()
        except (UndecidedError, UndefinedError, KeyboardInterrupt) as error:
            reasons[title] = stop_reason(error)
            return None

    slopes = None if search.is_whole else part("the derivative", search.derivative)
    directions = {
        key: part(f"where it {_VERBS[key]}", partial(search.direction, op))
        for key, op in OPS.items()
    }
    ends = part("the limits", search.limits)
    extrema = {
        key: part(f"the {key}", partial(search.extremum, op))
        for key, op in (("maximum", ">="), ("minimum", "<="))
    }
    return Study(answer, name, directions, slopes, extrema, ends, reasons)


def require_parameter(game: Game, name: str) -> None:
    if name not in game.parameters:
        cure = (
            f"free it with --set {name}={name}"
            if name in game.origin.settings
            else suggestion(name, sorted(game.parameters))
        )
        raise InputError(f"{name} is not a free parameter; {cure}")
