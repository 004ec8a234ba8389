"""Judge a statement about how the value depends on a parameter, and put the result into words."""

from typing import Any, cast

from exactgame.answers.solution import Solution
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.statements import Compared, Extremum, Monotone, Tends, Trend, Value
from exactgame.checking.theorems import Theorem, from_values
from exactgame.claims.judging.knowledge import Knowledge
from exactgame.claims.judging.reasons import exclusion
from exactgame.claims.judging.refutations import capitalized, value_there
from exactgame.claims.model import Finding, Question
from exactgame.errors import UndecidedError
from exactgame.exact.points import value_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import symbol
from exactgame.formats.fields import Json
from exactgame.report.document import Cases, Document, Line, point_line
from exactgame.running import unless_undecided
from exactgame.studies.result import extremum_lines
from exactgame.studies.search import Search
from exactgame.studies.values import value_theorems

_RELATIONS = {
    "==": ("equals", "not"),
    ">=": ("is at least", "less than"),
    "<=": ("is at most", "more than"),
}


def _values(known: Knowledge) -> list[Theorem]:
    pieces = tuple(piece for piece in known.pieces() if piece.value is not None)
    if known.reason:
        raise UndecidedError(
            f"this needs the value everywhere, but {known.reason[:1].lower()}{known.reason[1:]}"
        )
    return value_theorems(Solution(known.game, pieces))


def trend_finding(question: Question, known: Knowledge) -> Finding:
    statement, values = question.statement, _values(known)
    fact = cast("Trend", statement.fact)
    others = _values(Knowledge(fact.other)) if isinstance(fact, Compared) else []
    hints: list[Any] = []
    if isinstance(fact, Extremum) and fact.at is None:
        hints = list(
            dict.fromkeys(each.at for each in Search(known.game, fact.name, values).places)
        )
    theorem = from_values(statement, values, others, hints)
    if theorem.statement.denied:
        return _refutation(
            theorem,
            fact,
            Search(known.game, fact.name, values) if isinstance(fact, Extremum) else None,
        )
    formulas = [
        (cast("Value", each.statement.fact).amount, each.statement.where) for each in values
    ]
    basis: Document = [Cases("Value", formulas)] if len(formulas) > 1 else ()
    lead: Line = "The value is as below. " if basis else ("The value is ", formulas[0][0], ". ")
    return Finding(theorem, (lead, _success(fact), exclusion(known.game)), basis)


def _success(fact: Trend) -> Line:
    match fact:
        case Monotone(name, op):
            return (f"It never {'falls' if op == '>=' else 'rises'} as ", symbol(name), " grows.")
        case Extremum(_, op, amount, _, attained):
            bound = "exceeds" if op == ">=" else "falls below"
            ending = "and it reaches that." if attained else "and it comes as near as one likes."
            return (f"It never {bound} ", amount, ", ", ending)
        case Tends(_, _, limit):
            return ("It tends to ", limit, ".")
        case Compared(_, op):
            return f"It {_RELATIONS[op][0]} the other game's."
    return ()


def _refutation(theorem: Theorem, fact: Trend, search: Search | None) -> Finding:
    found: Counterexample = theorem.working
    game = theorem.statement.game
    every = dict.fromkeys(game.parameters, 0) | dict(found.at)
    fixed = game.parameters - ({fact.name} if isinstance(fact, Tends) else set())
    point = {name: found.at[name] for name in sorted(fixed & found.at.keys())}
    witness: dict[str, Json] = (
        {"at": {name: term_text(x) for name, x in point.items()}} if point else {}
    )
    lead: Line = ("At ", point_line(point), ", ") if point else ""
    reason: Line = (lead, found.cause, ".")
    if "sides" in found.found:
        left, right = (value_there(side, every) for side in found.found["sides"])
        if isinstance(fact, Monotone):
            later = value_at(found.found["later"], every)
            reason = (
                lead,
                "the value is ",
                right,
                ", and at ",
                symbol(fact.name),
                " = ",
                later,
                " it is ",
                left,
                ".",
            )
            witness["later"] = term_text(later)
        elif isinstance(fact, Compared):
            reason = (lead, "the value is ", left, ", and the other game's is ", right, ".")
        else:
            reason = (lead, "the value is ", right, ".")
    if search is not None and search.is_alone and isinstance(fact, Extremum):
        with unless_undecided():
            (true,) = search.extremum(fact.op)
            word = "maximum" if fact.op == ">=" else "minimum"
            reason = (reason, " ", *extremum_lines(word, symbol(fact.name), [true]))
    return Finding(theorem, capitalized(reason), (), witness)
