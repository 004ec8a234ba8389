import random
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.checking import tree as checker
from exactgame.checking.base import BestReply, NotAStrategyError
from exactgame.checking.tree import best_reply, is_backward_induction
from exactgame.games.tree import WeightedPlan
from tests.random_trees import (
    Node,
    expected,
    game_of,
    pure_strategies,
    random_behaviour,
    random_tree,
    secured,
)

HALF = Fraction(1, 2)
PASSIVE = {name: {"pass": 1} for card in "JQK" for name in (card, f"{card} pass bet")}


@pytest.mark.parametrize("recall", [True, False])
def test_best_replies_agree_with_trying_every_pure_strategy(recall):
    for seed in range(100):
        rng, tree = random.Random(seed), random_tree(seed, recall)
        game = game_of(tree)
        for player in (0, 1):
            behaviour = random_behaviour(rng, tree, player)
            best = best_reply(game, player, behaviour)
            assert best.payoff == secured(tree, player, behaviour)

            named = best.reply.removeprefix("the plan (").removesuffix(")").split(", ")
            reply = pure_strategies(tree, 1 - player)[0]
            reply |= {k: {a: 1} for k, _, a in (choice.partition(": ") for choice in named) if a}
            assert expected(tree, (behaviour, reply)[:: 1 - 2 * player]) == best.payoff

            plans = [
                {name: min(row) for name, row in pure.items()}
                for pure in rng.choices(pure_strategies(tree, player), k=3)
            ]
            mixture = tuple(map(WeightedPlan, (Fraction(1, 3), 0, Fraction(2, 3)), plans))
            assert best_reply(game, player, mixture).payoff == secured(tree, player, mixture)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"J": {"pass": HALF}}, "at 'J' add up to 1/2, not 1"),
        ({"J": {"pass": 1, "bet": HALF}}, "at 'J' add up to 3/2, not 1"),
        ({"J": {"pass": 3 * HALF, "bet": -HALF}}, "negative -1/2"),
        ({"J": {"pass": HALF, "fold": HALF}}, "the actions at 'J' are pass, bet"),
        ({"J bet": {"pass": 1}}, "player 1 has no information set 'J bet'"),
        ({"K": {"bet": 1}, "K pass bet": {}}, "at 'K pass bet' add up to 0"),
    ],
)
def test_what_is_no_behaviour_strategy_is_rejected(change, reason):
    with pytest.raises(NotAStrategyError, match=reason):
        best_reply(eg.load("kuhn-poker"), 0, PASSIVE | change)


def test_only_sets_that_a_strategy_rules_out_may_be_left_out():
    game = eg.load("kuhn-poker")
    assert best_reply(game, 0, {card: {"bet": 1} for card in "JQK"}).payoff == Fraction(-1, 3)
    with pytest.raises(NotAStrategyError, match="no choice at 'Q pass bet'"):
        best_reply(game, 0, {"J": {"bet": 1}, "Q": {"pass": 1}, "K": {"bet": 1}})


@pytest.mark.parametrize("weights", [(HALF, 0), (1, 1), (2, -1), ()])
def test_the_weights_of_a_mixture_are_a_distribution(weights):
    mixture = tuple(WeightedPlan(weight, {"coin": "heads"}) for weight in weights)
    with pytest.raises(NotAStrategyError, match="weights of its plans"):
        best_reply(eg.load("matching-pennies-tree"), 0, mixture)


def test_a_search_past_its_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(checker, "MAX_STEPS", 0)
    with pytest.raises(eg.UndecidedError, match="too many plans"):
        best_reply(eg.load("kuhn-imperfect-recall"), 1, {"second": {"1": HALF, "2": HALF}})
    assert best_reply(eg.load("kuhn-poker"), 0, PASSIVE).payoff == -1


def test_plans_that_tie_are_not_all_tried(monkeypatch):
    """Player 2 forgets which way they came to each of 20 sets, and has 2**20 best plans."""
    monkeypatch.setattr(checker, "MAX_STEPS", 20_000)
    ways = [
        Node(0, 1, 100 + 2 * k + cost, (Node(0, 1, k, (Node(cost), Node(0), Node(0))),))
        for k in range(20)
        for cost in (0, 1)
    ]
    game = game_of(Node(0, "chance", 0, tuple(ways), (Fraction(1, 40),) * 40))
    assert best_reply(game, 0, {}).payoff == 0


def test_a_long_reply_is_cut_short(monkeypatch):
    monkeypatch.setattr(checker, "MAX_SHOWN", 1)
    reply = best_reply(eg.load("kuhn-poker"), 0, PASSIVE).reply
    assert reply == "the plan (J pass: bet, and 2 more choices)"
    monkeypatch.setattr(checker, "MAX_SHOWN", 3)
    reply = best_reply(eg.load("kuhn-poker"), 0, PASSIVE).reply
    assert reply == "the plan (J pass: bet, Q pass: bet, K pass: pass)"


def test_a_set_with_one_action_is_no_choice():
    game = game_of(Node(0, 1, 1, (Node(5),)))
    assert best_reply(game, 0, {}) == BestReply(5, "the only reply")


def test_backward_induction_is_checked_at_every_node():
    choice = Node(1, 1, 1, (Node(5), Node(2)))
    toss = Node(0, "chance", 0, (Node(0), Node(4)), (HALF, HALF))
    game = game_of(Node(0, 0, 1, (choice, toss)))
    values, picks = [3, 3, 5, 2, 2, 0, 4], {0: 0, 1: 1}
    assert is_backward_induction(game, values, picks)

    assert not is_backward_induction(game, values, {0: 1, 1: 1})
    assert not is_backward_induction(game, values, {0: 0, 1: 0})
    assert not is_backward_induction(game, [6, 6, 5, 2, 2, 0, 4], {0: 0, 1: 0})
    assert not is_backward_induction(game, [2, 3, 5, 2, 2, 0, 4], {0: 1, 1: 1})
    for node in range(len(values)):
        for shift in (-HALF, HALF):
            wrong = [value + shift * (k == node) for k, value in enumerate(values)]
            assert not is_backward_induction(game, wrong, picks)
