"""Trees, stated node by node. Against a behaviour strategy, the hint is a best pure reply."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

from exactgame.exact.numbers import number_text
from exactgame.exact.terms import Expr, Term
from exactgame.games.tree import CHANCE, LEAF, Behaviour, Mixture, TreeGame, WeightedPlan
from exactgame.games.tree.parts import Plan, pure_row
from exactgame.lean.cases import Case, Value, require
from exactgame.lean.kinds.base import Model, is_mixture
from exactgame.lean.source import Source
from exactgame.lean.syntax import (
    PLAYER,
    NotExportedError,
    Scope,
    Text,
    bracketed,
    comment,
    lines,
)

MAX_NODES = 100_000
MAX_DEPTH = 200
MAX_PLAYS = 200_000
"""The limit on the nodes times the opponent's plans, where each plan is tried."""

S = TypeVar("S")


def tree_model(game: TreeGame, source: Source, strategies: Sequence[Any]) -> Model[Any, Any]:
    if game.size > MAX_NODES:
        raise NotExportedError(f"{game.size:,} nodes are past the limit of {MAX_NODES:,} for Lean")
    behaviours = [isinstance(strategy, Mapping) for strategy in strategies]
    if game.perfect_recall and all(behaviours):
        return BehaviourModel(game, source)
    if any(behaviours):
        raise NotExportedError("without perfect recall, only mixtures of plans are exported")
    return PlanModel(game, source)


class _TreeModel(Model[TreeGame, S]):
    stated = "infosets nodes payoffs node_labels constant players"

    @cached_property
    def sets(self) -> list[list[int]]:
        """Each player's information sets, in the order of their numbers in Lean."""
        return [list(named.values()) for named in self.game.named_infosets]

    @cached_property
    def sizes(self) -> list[list[int]]:
        return [[len(self.game.infosets[k].actions) for k in own] for own in self.sets]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {index: k for own in self.sets for k, index in enumerate(own)}

    def _nodes(self, spell: Callable[[Term], str], notes: bool) -> str:
        """The tree, with a line for each node that has more than leaves below it."""
        game = self.game

        def written(node: int, depth: int) -> str:
            index, payoff = game.nodes[node], game.payoffs[node]
            if index == LEAF:
                return f".leaf {spell(payoff)}"
            if depth > MAX_DEPTH:
                raise NotExportedError(f"the tree is deeper than {MAX_DEPTH}, the limit for Lean")
            infoset = game.infosets[index]
            if infoset.player == CHANCE:
                mover = f".chance {bracketed(map(spell, infoset.probabilities))}"
            else:
                mover = f"{PLAYER[infoset.player]} {self._numbers[index]}"
            below = [written(child, depth + 1) for child in game.children(node)]
            children = bracketed(below)
            if any(game.nodes[child] != LEAF for child in game.children(node)):
                note = f"  {comment(', '.join(infoset.choices))}" * notes
                indent = "\n" + "  " * (depth + 1)
                children = f"[{note}{indent}{f',{indent}'.join(below)}]"
            text = f".node ({mover}) {children}"
            return f".pays {spell(payoff)} ({text})" if payoff != 0 else text

        return written(0, 1)

    @cached_property
    def _is_rational(self) -> bool:
        return not any(isinstance(term, Expr) for term in self.game.terms())

    @cached_property
    def _rational_tree(self) -> str:
        return self.source.define("tree", f": Tree Rat :=\n  {self._nodes(_rational, True)}")

    def _tree(self, scope: Scope) -> Text:
        if not self._is_rational:
            shown = self._nodes(lambda term: f"({scope.text(term).shown} : K)", True)
            data = self._nodes(lambda term: scope.text(term).data, False)
            return Text(f"({shown})", self.source.data("Tree Formula", data))
        name = self._rational_tree
        return Text(f"({name}.map ofRat)", f"({name}.map Formula.rat)")

    @cached_property
    def _actions(self) -> str:
        game, sides = self.game, []
        for own, sizes in zip(self.sets, self.sizes, strict=True):
            notes = [
                f"{k}: {game.infoset_names[index]} ({', '.join(game.infosets[index].choices)})"
                for k, index in enumerate(own)
            ]
            sides.append(
                lines(
                    [f"({size} : Nat)" if len(sizes) > 99 else str(size) for size in sizes], notes
                )
            )
        text = f": Player → List Nat\n  | .one => {sides[0]}\n  | .two => {sides[1]}"
        note = "The number of actions at each information set, with the set's number and names."
        return self.source.define("actions", text, note)

    def _arguments(self, scope: Scope) -> Text:
        actions, tree = self._actions, self._tree(scope)
        return Text(f"{actions} {tree.shown}", f"{actions} {tree.data}")

    def _rows(self, player: int, behaviour: Behaviour) -> list[list[Term]]:
        """A set that is left out is one that the strategy never reaches, so any row will do."""
        named, rows = self.game.named_infosets[player], []
        for name, index in named.items():
            infoset = self.game.infosets[index]
            row = behaviour.get(name, pure_row(infoset, 0))
            rows.append([row.get(action, 0) for action in infoset.choices])
            if row.keys() - infoset.choices or behaviour.keys() - named.keys():
                raise NotExportedError("the strategy names a set or an action that the tree lacks")
        return rows

    def _gains(self, case: Case, player: int, rows: Sequence[Sequence[Value]]) -> tuple[Any, Any]:
        """What each of the opponent's histories earns, and the sets that follow each.

        A history is a tuple of pairs: the number of an information set, and an action.
        """
        game = self.game
        gains: dict[Any, Value] = defaultdict(lambda: case.constant(0))
        later: dict[Any, dict[int, None]] = defaultdict(dict)
        waiting: list[tuple[int, Any, Value]] = [(0, (), case.constant(1))]
        while waiting:
            node, history, reach = waiting.pop()
            gains[history] += reach * case.value(game.payoffs[node])
            if (index := game.nodes[node]) == LEAF:
                continue
            infoset, children = game.infosets[index], enumerate(game.children(node))
            if infoset.player == 1 - player:
                later[history][k := self._numbers[index]] = None
                waiting += [(child, (*history, (k, a)), reach) for a, child in children]
            else:
                odds = case.values(infoset.probabilities) or rows[self._numbers[index]]
                waiting += [(child, history, reach * odds[a]) for a, child in children]
        return gains, later


def _rational(term: Any) -> str:
    return f"({number_text(term)} : Rat)"


class BehaviourModel(_TreeModel[Behaviour]):
    definitions, proofs = "tree", "expected tree"
    strategy_type, data_type = "List (List K)", "List (List Formula)"

    def shown(self, scope: Scope) -> str:
        return f"treeGame {self._arguments(scope).shown}"

    def exact(self, scope: Scope) -> str:
        if self._is_rational:
            return f"(rationalTree_exact {scope.env} {self._actions} {self._rational_tree})"
        return f"(tree_exact {scope.env} {self._arguments(scope).data})"

    def strategy(self, scope: Scope, player: int, strategy: Behaviour) -> Text:
        rows = scope.rows(self._rows(player, strategy))
        notes = [
            name + " (never reached)" * (name not in strategy)
            for name in self.game.named_infosets[player]
        ]
        return Text(lines([row.shown for row in rows], notes), bracketed(row.data for row in rows))

    def is_strategy(self, case: Case, player: int, strategy: Behaviour) -> bool:
        rows = self._rows(player, strategy)
        return all(case.is_distribution(len(row), case.values(row)) for row in rows)

    def _best(self, case: Case, player: int, strategy: Behaviour) -> tuple[Value, list[int]]:
        gains, later = self._gains(
            case, player, list(map(case.values, self._rows(player, strategy)))
        )
        sizes = self.sizes[1 - player]
        picks = [0] * len(sizes)

        def worth(history: Any) -> Value:
            total: Value = gains[history]
            for k in later[history]:
                options = [worth((*history, (k, a))) for a in range(sizes[k])]
                picks[k] = case.worst(player, options)
                require(all(case.is_as_good(player, each, options[picks[k]]) for each in options))
                total += options[picks[k]]
            return total

        return worth(()), picks

    def secures(
        self, case: Case, player: int, strategy: Behaviour, amount: Term, duals: Any
    ) -> str:
        payoff, picks = self._best(case, player, strategy)
        require(case.is_as_good(player, payoff, case.value(amount)))
        return bracketed(f"nat_lit {pick}" for pick in picks)

    def reply(self, case: Case, player: int, strategy: Behaviour, amount: Term) -> Behaviour:
        payoff, picks = self._best(case, player, strategy)
        require(not case.is_as_good(player, payoff, case.value(amount)))
        named = zip(self.game.named_infosets[1 - player].items(), picks, strict=True)
        return {name: pure_row(self.game.infosets[index], pick) for (name, index), pick in named}


class PlanModel(_TreeModel[Mixture]):
    definitions, proofs = "mixed tree plans", "mixed expected plans"
    strategy_type, data_type = "List (K × List Nat)", "List (Formula × List Nat)"

    def shown(self, scope: Scope) -> str:
        return f"planGame {self._arguments(scope).shown}"

    def exact(self, scope: Scope) -> str:
        return f"(plan_exact {scope.env} {self._arguments(scope).data})"

    def _pure(self, player: int, plan: Plan) -> list[list[Term]]:
        return self._rows(player, {name: {action: 1} for name, action in plan.items()})

    def strategy(self, scope: Scope, player: int, strategy: Mixture) -> Text:
        plans = [
            bracketed(row.index(1) for row in self._pure(player, plan)) for _, plan in strategy
        ]
        entries = list(zip((scope.text(weight) for weight, _ in strategy), plans, strict=True))
        shown = lines([f"({weight.shown}, {plan})" for weight, plan in entries])
        return Text(shown, bracketed(f"({weight.data}, {plan})" for weight, plan in entries))

    def is_strategy(self, case: Case, player: int, strategy: Mixture) -> bool:
        weights = case.values(weight for weight, _ in strategy)
        return is_mixture(case, weights, [True] * len(weights))

    def _payoffs(self, case: Case, player: int, strategy: Mixture) -> Iterator[tuple[Any, Value]]:
        """Each plan of the opponent, with what it pays."""
        sizes = self.sizes[1 - player]
        if math.prod(sizes) * self.game.size * len(strategy) > MAX_PLAYS:
            raise NotExportedError("against a mixture of plans, there are too many replies to try")
        earned = [
            (history, case.value(weight) * gain)
            for weight, plan in strategy
            for history, gain in self._gains(
                case, player, list(map(case.values, self._pure(player, plan)))
            )[0].items()
        ]
        for picks in product(*map(range, sizes)):
            yield (
                picks,
                case.total(g for moves, g in earned if all(picks[k] == a for k, a in moves)),
            )

    def secures(self, case: Case, player: int, strategy: Mixture, amount: Term, duals: Any) -> str:
        level, payoffs = case.value(amount), self._payoffs(case, player, strategy)
        require(all(case.is_as_good(player, payoff, level) for _, payoff in payoffs))
        return "()"

    def reply(self, case: Case, player: int, strategy: Mixture, amount: Term) -> Mixture:
        plans, payoffs = zip(*self._payoffs(case, player, strategy), strict=True)
        require(
            not case.is_as_good(
                player, payoffs[k := case.worst(player, payoffs)], case.value(amount)
            )
        )
        named = zip(self.game.named_infosets[1 - player].items(), plans[k], strict=True)
        return (
            WeightedPlan(1, {name: self.game.infosets[i].choices[a] for (name, i), a in named}),
        )
