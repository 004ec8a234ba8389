"""Check the keys that `kernels` adds to a stored answer, by taking the census again."""

from typing import Any

from exactgame.answers.parametric.census import take_census
from exactgame.checking.reals import counterexample
from exactgame.checking.regions import gap
from exactgame.claims.model import Finding, proved, refuted
from exactgame.exact.terms import Term, make
from exactgame.formats.fields import Field
from exactgame.games.base import FiniteGame
from exactgame.games.matrix import MatrixGame

_FORMULAS = ("determinant", "cofactor_sum", "value", "strategies")


def recheck_census(game: FiniteGame[Any], answer: Field) -> Finding:
    if not isinstance(game, MatrixGame):
        raise answer["kernels"].error("only a matrix has kernels")
    census = Field(take_census(game)._keys(), "the census")
    for key in ("total", "by_order", "rank", "nullity"):
        if key in answer and answer[key].data != census[key].data:
            return refuted(f"The key '{key}' should be {census[key].data}.")
    for key in ("kernels", "ranks"):
        stated, true = answer[key].items(), census[key].items()
        if len(stated) != len(true):
            return refuted(f"The list '{key}' should have {len(true)} entries.")
        for k, pair in enumerate(zip(stated, true, strict=True), 1):
            if wrong := _disagreement(*pair):
                return refuted(
                    f"In entry {k} of '{key}', '{wrong}' should be {pair[1][wrong].data}."
                )
    return proved("The census, each kernel's formulas and region, and the ranks are right.")


def _disagreement(stated: Field, true: Field) -> str | None:
    """The first key whose entries differ, as numbers, regions or functions on the region."""
    region = true["where"].condition()
    for key, right in true.entries().items():
        if key == "where":
            other = stated[key].condition()
            same = gap(region, [other]) is None and gap(other, [region]) is None
        elif key in _FORMULAS:
            same = _same_formulas(stated[key], right, region)
        else:
            same = stated[key].data == right.data
        if not same:
            return key
    return None


def _same_formulas(stated: Field, true: Field, region: Term) -> bool:
    if not true.is_list:
        return counterexample(region, make("==", stated.term(), true.term())) is None
    pairs = zip(stated.items(len(true.items())), true.items(), strict=True)
    return all(_same_formulas(*pair, region) for pair in pairs)
