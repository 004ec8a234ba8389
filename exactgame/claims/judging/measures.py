"""Find the hints that the kernel needs for a measure of a game, and put its result into words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from exactgame.answers.extreme.listing import batches, points_of, strategies_of
from exactgame.answers.solving import optimum
from exactgame.checking.kernels import own_payoffs
from exactgame.checking.measures import gains_over, strikes
from exactgame.checking.statements import Measure, Statement, Vertices
from exactgame.checking.theorems import Theorem, check
from exactgame.claims.judging.knowledge import Knowledge, value_of
from exactgame.claims.model import Finding, Question
from exactgame.claims.reading.matrices import SIDES, against, choices_text, lines_of
from exactgame.errors import UndecidedError
from exactgame.exact.linear import primitive
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.tree.game import TreeGame
from exactgame.kinds.registry import kind_of
from exactgame.polyhedra.nearest import combination, dot, nearest_in_cone, nearest_in_hull
from exactgame.report.document import Block, Document, Line, Paragraph, Table, joined, vector
from exactgame.solvers.extreme import Search, searches


@dataclass
class _Measuring:
    question: Question
    fact: Measure
    known: Knowledge
    game: Any
    theorem: Theorem | None = None

    def result(self, hints: Iterable[Any] = (), *premises: Theorem) -> Any:
        """The true result, as the kernel works it out."""
        self.theorem = theorem = check(self.question.statement, hints, *premises)
        return theorem.working.found["result"] if theorem.statement.denied else self.fact.result

    def says(self, *reason: Line, details: Document = (), **witness: Json) -> Finding:
        return Finding(self.theorem, reason, details, witness)

    def amount(self, subject: Line, true: Any) -> Finding:
        stated = self.fact.result
        contrast = (
            () if true == stated else (", not ", stated if type(stated) is int else str(stated))
        )
        return self.says(subject, " is ", true, contrast, ".")

    @cached_property
    def searches(self) -> tuple[Search, Search]:
        return searches(self.game, self.known.solution())

    def of_value(self) -> Finding:
        piece, name = self.known.solution(), self.fact.name
        true = self.result((), value_of(self.game, piece))
        if name in ("rank", "nullity"):
            noun = "rank" if name == "rank" else "column nullity"
            return self.amount(("With v = ", piece.value, f", the {noun} of A - v"), true)
        if name == "counted":
            return self.amount(self.question.success, true)
        return self.says(
            f"Worked out afresh, it is {'the same' if true == self.fact.result else 'different'}."
        )

    def dimensions(self) -> Finding:
        return self.says(
            "The optimal sets have dimensions {} and {}.".format(*self.result(self.searches))
        )

    def extreme_count(self) -> Finding:
        (player,), game = self.fact.arguments, self.game
        search = self.searches[player]
        rays = [ray for batch in search.vertices() for ray in batch]
        vertices = Vertices(player, tuple(map(tuple, search.region.points(rays))), complete=True)
        return self.amount(
            self.question.success, self.result((), check(Statement(game, vertices), (search, rays)))
        )

    def unique(self) -> Finding:
        (players,), game = self.fact.arguments, self.game
        if self.result(self.searches):
            who = f"Player {players[0] + 1}" if len(players) == 1 else "Each player"
            scope = ", apart from information sets that their own play rules out"
            return self.says(
                f"{who} has only one optimal strategy{scope * isinstance(game, TreeGame)}."
            )
        search = next(self.searches[p] for p in players if self.searches[p].region.dimension)
        player, blocks = search.region.player, list[Block]()
        found = (
            each
            for batch in filter(None, batches(game, search))
            for each in strategies_of(game, player, points_of(batch))
        )
        for name, strategy in zip(("One:", "Another:"), found, strict=False):
            blocks += [Paragraph(name), *kind_of(game).describe_strategy(game, player, strategy)]
        return self.says(
            f"Player {player + 1}'s optimal strategies form a set of dimension "
            f"{search.region.dimension}. Here are two of them.",
            details=blocks,
        )

    def support(self) -> Finding:
        (player,), game, stated = self.fact.arguments, self.game, cast("Any", self.fact.result)
        used, widest = self.result(self.searches), self.searches[player].optimum
        truth = f"Optimal play uses {choices_text(game, player, used)}, and no other."
        if missing := sorted(used - stated):
            return self.says(
                f"{truth} This optimal strategy uses {game.choice_name(player, missing[0])}.",
                details=kind_of(game).describe_strategy(game, player, widest.vectors[player]),
            )
        if extra := sorted(stated - used):
            reply = widest.vectors[1 - player]
            return self.says(
                f"{truth} Against this optimal strategy of player {2 - player}, ",
                (game.choice_name(player, extra[0]), " pays "),
                (
                    against(game, 1 - player, reply, extra[0]),
                    ", and the value is ",
                    widest.value,
                    ".",
                ),
                details=kind_of(game).describe_strategy(game, 1 - player, reply),
            )
        return self.says(truth)

    def dominated(self) -> Finding:
        (player, mixtures, strictly), game = self.fact.arguments, self.game
        lines, stated = own_payoffs(game.numbers, player), cast("Any", self.fact.result)
        gains = [gains_over(lines, k) for k in range(len(lines))] if len(lines) > 1 else []
        best = [optimum(each).strategies for each in gains] if mixtures else []
        found, side = self.result(best), SIDES[player]

        def dominator(k: int) -> Line:
            names: list[str] = [game.choice_name(player, i) for i in range(len(lines)) if i != k]
            for name, least in zip(names, map(min, gains[k].numbers), strict=True):
                if least > 0 or (least == 0 and not strictly):
                    return name
            used = {name: weight for name, weight in zip(names, best[k][0], strict=True) if weight}
            return joined(used), " with the weights ", vector(used.values())

        means = "A mixture of the others" if mixtures else f"Another {side}"
        truth = f"{means} {'strictly ' * strictly}dominates {choices_text(game, player, found)}"
        truth += ", and no other." if found else "."
        if missing := sorted(found - stated):
            left_out = f" The list leaves out {game.choice_name(player, missing[0])}"
            return self.says(
                truth, left_out, ", which is dominated by ", dominator(missing[0]), "."
            )
        if extra := sorted(stated - found):
            return self.says(truth, f" So {game.choice_name(player, extra[0])} is not dominated.")
        rows = [(game.choice_name(player, k), dominator(k)) for k in sorted(found)]
        return self.says(truth, details=[Table((side, "dominated by"), rows)] if rows else ())

    def reduces_to(self) -> Finding:
        (kept,), game = self.fact.arguments, self.game
        turns, left = strikes(game, kept)
        if not self.result():
            stuck = (
                choices_text(game, p, left[p] - kept[p]) for p in PLAYERS if left[p] != kept[p]
            )
            return self.says(
                "When all else that is dominated has been struck out, nothing that is left "
                f"dominates {' or '.join(stuck)}."
            )
        rows = [(k, choices_text(game, *turn)) for k, turn in enumerate(turns, 1)]
        return self.says(
            f"Striking out dominated rows and columns leaves that {len(kept[0])}×{len(kept[1])} "
            "matrix, so its value is the same.",
            details=[Table(("step", "struck out"), rows)] if rows else (),
        )

    def spans(self) -> Finding:
        player, target, convex = self.fact.arguments
        lines, side = lines_of(self.game, player), SIDES[player]
        weights = (nearest_in_hull if convex else nearest_in_cone)(lines, target)
        if self.result([weights]):
            return self.says(f"The {side}s with the weights ", vector(weights), " give that point.")
        nearest = combination(weights, lines)
        normal = primitive([v - u for v, u in zip(nearest, target, strict=True)])
        level = dot(normal, nearest) if convex else 0
        return self.says(
            (f"A hyperplane separates the point from the {side}s: with X = ", vector(normal)),
            (f", each {side} T has X·T ≥ ", level, ", and the point has ", dot(normal, target)),
            (
                f". The nearest point of their {'hull' if convex else 'cone'} is ",
                vector(nearest),
                ".",
            ),
            normal=list(map(number_text, normal)),
            nearest=list(map(number_text, nearest)),
        )


_METHODS = {
    "dimensions": _Measuring.dimensions,
    "extreme_count": _Measuring.extreme_count,
    "unique": _Measuring.unique,
    "support": _Measuring.support,
    "dominated": _Measuring.dominated,
    "reduces_to": _Measuring.reduces_to,
    "spans": _Measuring.spans,
}


def measured_finding(question: Question, known: Knowledge) -> Finding:
    fact, game = cast("Measure", question.statement.fact), question.statement.game
    if not (isinstance(game, FiniteGame) and game.is_numeric):
        raise UndecidedError("this is judged only for a finite game whose data are rational")
    return _METHODS.get(fact.name, _Measuring.of_value)(_Measuring(question, fact, known, game))
