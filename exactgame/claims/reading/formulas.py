"""Claims about formulas alone: the identities and inequalities of a published argument."""

from exactgame.checking.registry import checker_of
from exactgame.claims.model import Claim, Question, Step
from exactgame.claims.reading.steps import holds, same
from exactgame.errors import UndecidedError
from exactgame.exact.calculus import derivative
from exactgame.exact.terms import Expr, all_of, make


def read_holds(claim: Claim) -> Question:
    """`holds`: the condition is true throughout the claim's domain."""
    condition = claim.stated.condition()
    failure = "The condition is false." if condition is False else ("Not always ", condition, ".")
    return holds(claim.game, [Step(condition, failure)], "The condition is true.")


def read_equal(claim: Claim) -> Question:
    """`equal`: two formulas are equal. If they are not, the first is given in lowest terms."""
    left, right = claim.stated.terms(2)
    return holds(claim.game, [same("The first side", left, right)], "The two sides are equal.")


def read_derivative(claim: Claim) -> Question:
    """`derivative`: the slope of the formula `of`, in the name `by`, `equals` another formula."""
    table = claim.stated
    table.only("of", "by", "equals")
    name, stated = table["by"].term(), table["equals"].term()
    if not (isinstance(name, Expr) and name.op == "name"):
        raise table["by"].error("expected a name that is free, such as one in for_all")
    function = table["of"].term()
    subject = ("The derivative by ", name)
    slope = derivative(function, name.name)
    checker, has_value = checker_of(claim.game), make("==", function, function)
    if checker.failure(all_of(checker.domain, has_value), make("==", slope, slope)):
        raise UndecidedError(
            "the chain rule fails where a square root is zero, or abs has its corner; "
            "leave that out, or state the pieces"
        )
    steps = [Step(has_value, (function, " has no value.")), same(subject, slope, stated)]
    return holds(claim.game, steps, subject, " is ", stated, ".")
