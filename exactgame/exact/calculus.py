"""Derivatives of formulas."""

from exactgame.errors import UndecidedError
from exactgame.exact.terms import Expr, Term, make


def derivative(term: Term, name: str) -> Term:
    """By the rules for sums, products, quotients, whole powers and square roots."""
    if not isinstance(term, Expr) or name not in term.names:
        return 0
    args = term.args
    if term.op == "name":
        return 1
    if term.op == "+":
        return make("+", *(derivative(arg, name) for arg in args))
    if term.op == "*":
        parts = ((*args[:k], derivative(arg, name), *args[k + 1 :]) for k, arg in enumerate(args))
        return make("+", *(make("*", *factors) for factors in parts))
    if term.op == "/":
        return make("/", derivative(args[0], name) - term * derivative(args[1], name), args[1])
    if term.op == "sqrt":
        return make("/", derivative(args[0], name), 2 * term)
    if term.op == "**" and isinstance(power := args[1], int):
        lower = make("**", args[0], power - 1) if power else 0
        return make("*", power, lower, derivative(args[0], name))
    raise UndecidedError(f"{term} is not differentiated here; state each of its pieces by itself")
