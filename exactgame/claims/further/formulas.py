"""Claims about formulas alone: the identities and inequalities of a published argument."""

from exactgame.claims.further.steps import Step, same, settle
from exactgame.claims.model import Claim, Finding
from exactgame.errors import UndecidedError
from exactgame.exact.terms import Expr, Term, make


def judge_holds(claim: Claim) -> Finding:
    """`holds`: the condition is true throughout the claim's domain."""
    condition = claim.stated.condition()
    failure = "The condition is false." if condition is False else ("Not always ", condition, ".")
    return settle(claim, [Step(condition, failure)], "The condition is true.")


def judge_equal(claim: Claim) -> Finding:
    """`equal`: two formulas are equal. If they are not, the first is given in lowest terms."""
    left, right = claim.stated.terms(2)
    return settle(claim, [same("The first side", left, right)], "The two sides are equal.")


def judge_derivative(claim: Claim) -> Finding:
    """`derivative`: the slope of the formula `of`, in the name `by`, `equals` another formula."""
    table = claim.stated
    table.only("of", "by", "equals")
    name, stated = table["by"].term(), table["equals"].term()
    if not (isinstance(name, Expr) and name.op == "name"):
        raise table["by"].error("expected a name that is free, such as one in for_all")
    function = table["of"].term()
    subject = ("The derivative by ", name)
    slope = _derivative(function, name.name)
    if (finding := _has_value(claim, function)).verdict != "proved":
        return finding
    if _has_value(claim, slope).verdict != "proved":
        raise UndecidedError("the chain rule fails where a square root is zero; leave that out")
    return settle(claim, [same(subject, slope, stated)], subject, " is ", stated, ".")


def _has_value(claim: Claim, term: Term) -> Finding:
    return settle(claim, [Step(make("==", term, term), (term, " has no value."))])


def _derivative(term: Term, name: str) -> Term:
    """By the rules for sums, products, quotients, whole powers and square roots."""
    if not isinstance(term, Expr) or name not in term.names:
        return 0
    args = term.args
    if term.op == "name":
        return 1
    if term.op == "+":
        return make("+", *(_derivative(arg, name) for arg in args))
    if term.op == "*":
        parts = ((*args[:k], _derivative(arg, name), *args[k + 1 :]) for k, arg in enumerate(args))
        return make("+", *(make("*", *factors) for factors in parts))
    if term.op == "/":
        return make("/", _derivative(args[0], name) - term * _derivative(args[1], name), args[1])
    if term.op == "sqrt":
        return make("/", _derivative(args[0], name), 2 * term)
    if term.op == "**" and isinstance(power := args[1], int):
        lower = make("**", args[0], power - 1) if power else 0
        return make("*", power, lower, _derivative(args[0], name))
    raise UndecidedError(f"{term} is not differentiated here; state each of its pieces by itself")
