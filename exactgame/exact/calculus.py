"""Derivatives of formulas."""

from exactgame.errors import UndecidedError
from exactgame.exact.terms import Expr, Term, make, substitute


def derivative(term: Term, name: str) -> Term:
    """By the rules for sums, products, quotients, powers and the elementary functions.

    Where both the term and the result have values on an interval, it is the derivative there.
    """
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
    if term.op == "integral" and isinstance(formula := args[0], Expr):
        return make("*", substitute(formula.args[0], {"t": args[2]}), derivative(args[2], name))
    if term.op == "exp":
        return term * derivative(args[0], name)
    if term.op in ("log", "atan"):
        below = args[0] if term.op == "log" else 1 + make("**", args[0], 2)
        return make("/", derivative(args[0], name), below)
    if term.op in ("abs", "radical"):
        return make("/", make("*", *args[1:], term, derivative(args[0], name)), args[0])
    if term.op == "**" and isinstance(power := args[1], int):
        lower = make("**", args[0], power - 1) if power else 0
        return make("*", power, lower, derivative(args[0], name))
    raise UndecidedError(f"{term} is not differentiated here; state each of its pieces by itself")
