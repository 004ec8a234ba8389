"""Recurrences, whose whole parameters are free, for the commands."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Bound, Secures
from exactgame.checking.stochastic.induction import Induction
from exactgame.checking.stochastic.shifts import replaced
from exactgame.checking.theorems import Theorem
from exactgame.exact.polynomials import atoms_of
from exactgame.exact.printing import term_text
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    pinned_in,
    restricted,
    substitute,
    subterms,
    symbol,
)
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.policies import Clause, Policy
from exactgame.games.stochastic.recurrence import Recurrence, Rule, state_name
from exactgame.kinds import vectors
from exactgame.kinds.base import Kind
from exactgame.kinds.stochastic import reading, showing, strategy_reading
from exactgame.kinds.stochastic.kind import StochasticKind, common_keys, label_keys
from exactgame.report.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    joined,
)
from exactgame.solvers.options import Options


class RecurrenceKind(Kind[Recurrence, Policy]):
    read = staticmethod(reading.read)  # type: ignore[assignment]
    read_strategy = staticmethod(strategy_reading.read_policy)

    def write(self, game: Recurrence) -> dict[str, Json]:
        def table(rule: Rule) -> Json:
            keys: dict[str, Json] = {"name": _name(rule)}
            keys |= {} if rule.when is True else {"when": term_text(rule.when)}
            texts = [[term_text(_plain(game, entry)) for entry in row] for row in rule.entries]
            if rule.over:
                return keys | {
                    "rows": str(rule.over[0]),
                    "columns": str(rule.over[1]),
                    "payoff": texts[0][0],
                }
            return keys | {"payoffs": texts} | label_keys(rule.labels)

        common = common_keys(state_name(game.start), game.discount, game.criterion)
        return common | {"state": list(map(table, game.rules))}

    def write_strategy(self, game: Recurrence, player: int, strategy: Policy) -> Json:
        return {_key(clause): vectors.texts(clause.terms) for clause in strategy.clauses}

    def summary(self, game: Recurrence) -> str:
        pay = showing.criterion_phrase(game.discount, game.criterion)
        return f"a stochastic game that starts in {state_name(game.start)}{pay}"

    def describe(self, game: Recurrence) -> Document:
        blocks: list[Block] = [
            Paragraph("The first rule that fits a state applies, and player 1 picks the row.")
        ]
        for rule in game.rules:
            blocks.append(
                Heading(
                    (f"State {_name(rule)}", () if rule.when is True else (", if ", rule.when)), 2
                )
            )
            entries = [[_plain(game, entry) for entry in row] for row in rule.entries]
            if rule.over:
                lines: list[Line] = [
                    f"Rows: {rule.over[0]}",
                    f"Columns: {rule.over[1]}",
                    ("Entry: ", entries[0][0]),
                ]
                blocks.append(Bullets(lines))
            elif len(entries) == len(entries[0]) == 1:
                blocks.append(Paragraph(entries[0][0]))
            else:
                rows = rule.labels[0] or map(str, range(1, len(entries) + 1))
                columns = rule.labels[1] or map(str, range(1, len(entries[0]) + 1))
                blocks.append(
                    Table(("", *columns), [(x, *row) for x, row in zip(rows, entries, strict=True)])
                )
        return blocks

    def describe_strategy(self, game: Recurrence, player: int, strategy: Policy) -> Document:
        if not strategy.clauses:
            return [Paragraph(f"Player {player + 1} never has a choice.")]
        blocks: list[Block] = []
        for k, clause in enumerate(strategy.clauses[: showing.MAX_SHOWN]):
            is_rest = k and clause.when is True and strategy.clauses[k - 1].head == clause.head
            scope: Line = (
                ", otherwise" * bool(is_rest) if clause.when is True else (", if ", clause.when)
            )
            weights, legend = _abbreviated(game, clause.terms)
            pairs = zip(_labels(game, player, clause), weights, strict=True)
            blocks.append(Paragraph((f"In {_name(clause)}", scope, legend, ":")))
            blocks.append(
                Bullets([(f"{label}: ", weight) for label, weight in pairs if weight != 0])
            )
        return blocks

    def weights(self, game: Recurrence, player: int, strategy: Policy) -> list[tuple[str, Line]]:
        return [
            (f"{_key(clause)}: {label}", weight)
            for clause in strategy.clauses
            for label, weight in zip(_labels(game, player, clause), clause.terms, strict=True)
            if weight != 0
        ]

    def public(
        self, game: Recurrence, player: int, strategy: Policy, convert: Callable[[Term], Any]
    ) -> Any:
        return {_key(clause): tuple(map(convert, clause.terms)) for clause in strategy.clauses}

    def at(self, game: Recurrence, piece: Piece, point: Point) -> tuple[Game, Piece]:
        instance = replace(game.substitute(point), where=True)
        assert isinstance(instance, StochasticGame)
        return instance, next(StochasticKind().pieces(instance, Options()))

    def cost(self, game: Recurrence, sizes: Point) -> int:
        sides: list[Any] = [abs(sizes.get(name, 0)) + 1 for name in game.integers]
        return int(game.size * math.prod(sides) // 4)

    def pieces(self, game: Recurrence, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.recurrence.search.sizes import for_all_sizes

        return for_all_sizes(game, options)

    def hints(self, game: Recurrence, where: Term, fact: Secures) -> Iterator[object]:
        from exactgame.kinds.recurrence.search.sizes import hints_for_all

        point = {
            x: k for x, k in pinned_in(all_of(game.where, where)).items() if x in game.integers
        }
        if not isinstance(fact.strategy, Policy):
            return
        if point.keys() != game.integers:
            yield from hints_for_all(game, where, fact.player, fact.amount, fact.strategy)
            return
        instance = game.substitute(point)
        assert isinstance(instance, StochasticGame)
        strategy = checker_of(game).strategy_at(fact.player, fact.strategy, point)
        there = Secures(fact.player, strategy, substitute(fact.amount, point))
        yield from StochasticKind().hints(instance, restricted(where, point), there)

    def bound_hints(self, game: Recurrence, where: Term, fact: Bound) -> Iterable[object]:
        from exactgame.kinds.recurrence.search.sizes import hints_for_all

        return hints_for_all(game, where, fact.player, fact.amount, None)

    def write_hints(self, game: Recurrence, piece: Piece) -> dict[str, Json]:
        """The induction, which serves both players."""
        if not isinstance(proof := piece.hints[0], Induction):
            return {}
        states = {_key(clause): vectors.texts(clause.terms) for clause in proof.states.values()}
        reach = None if proof.reach is None else term_text(proof.reach)
        return {"hints": [{"states": states, "reach": reach}] * 2}

    def read_hints(self, game: Recurrence, player: int, piece: Field) -> object:
        if (hint := piece.get("hints", [None, None]).items(2)[player]).data is None:
            return None
        keys = (
            strategy_reading.read_key(key, row) for key, row in hint["states"].entries().items()
        )
        states = {clause.head: clause._replace(terms=row.terms(2)) for clause, row in keys}
        return Induction(states, None if hint["reach"].data is None else hint["reach"].term())

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        blocks: list[Block] = []
        for theorem in theorems:
            if isinstance(proof := theorem.working, Induction):
                fact, game = theorem.statement.fact, theorem.statement.game
                assert isinstance(fact, Secures | Bound)
                assert isinstance(game, Recurrence)
                if (amounts := _amounts(proof)) not in blocks:
                    blocks += [Paragraph(_TEMPLATE), amounts]
                policy = fact.strategy if isinstance(fact, Secures) else proof.policy
                blocks.append(Paragraph(_STEP.format(fact.player + 1)))
                blocks += self.describe_strategy(game, fact.player, policy)
        return blocks


_TEMPLATE = (
    "The proof is by induction. Play stays among the states below, and stops with probability 1, "
    "since in every cell it may stop or move to a state of lower rank."
)
_STEP = (
    "In each base case, and in each one-stage game with these amounts put in for the next states, "
    "player {} secures the state's own amount, with this strategy."
)


def _amounts(proof: Induction) -> Block:
    return Bullets(
        [
            (
                _name(c),
                () if c.when is True else (", for ", c.when),
                ", has the amount ",
                c.terms[0],
                ".",
            )
            for c in proof.states.values()
        ]
    )


def _abbreviated(game: Recurrence, terms: Sequence[Term]) -> tuple[Sequence[Term], Line]:
    """With a letter for each long part that stands several times, and what the letters mean."""
    counts = Counter(x for term in terms for x in subterms(term) if x.op in ("sum", "binomial"))
    parts = [x for x in dict.fromkeys(atoms_of(*terms)) if counts[x] > 2]
    letters = (
        symbol(x)
        for x in ascii_uppercase
        if x not in {*game.parameters, *game.variables, *game.heads}
    )
    names = dict(zip(sorted(parts, key=repr), letters, strict=False))
    legend = joined((letter, " = ", part) for part, letter in names.items())
    return [replaced(term, names.get) for term in terms], (", with ", legend) if names else ()


def _name(clause: Rule | Clause) -> str:
    return state_name(Expr(clause.head, tuple(map(symbol, clause.indices))))


def _key(clause: Clause) -> str:
    return _name(clause) + f" if {term_text(clause.when)}" * (clause.when is not True)


def _plain(game: Recurrence, entry: Term) -> Term:
    """With each state that has no index as a name, which prints without brackets."""
    if not isinstance(entry, Expr) or not entry.args:
        return symbol(entry.op) if isinstance(entry, Expr) and entry.op in game.heads else entry
    return Expr(entry.op, tuple(_plain(game, arg) for arg in entry.args))


def _labels(game: Recurrence, player: int, clause: Clause) -> Sequence[str]:
    count, side = len(clause.terms), ("row", "column")[player]
    given = {own for rule in game.heads[clause.head] if len(own := rule.labels[player]) == count}
    return given.pop() if len(given) == 1 else [f"{side} {k + 1}" for k in range(count)]
