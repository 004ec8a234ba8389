"""Take the branches out of a term, and see on the way that it has a value."""

from functools import lru_cache

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import between_poles
from exactgame.exact.branches import Resolver
from exactgame.exact.points import resolved
from exactgame.exact.terms import Expr, Term, free_names, make

_constant = lru_cache(maxsize=1 << 12)(resolved)


class Guarded(Resolver[Term]):
    """What `value` returns has a value wherever the outcomes of `compare` hold.

    It is made of the operations of a field, roots, exp, log, atan and integrals. So it is
    continuous wherever it has a value, and smooth where no root is of 0.
    """

    def value(self, term: Term) -> Term:
        return super().value(term) if free_names(term) else _constant(term)

    def operate(self, term: Term) -> Term:
        if not isinstance(term, Expr) or term.op == "name":
            return term
        if term.op == "integral":
            parts = *term.args[:2], self.value(term.args[2])
            if not all(self.compare(">", gap, 0) for gap in between_poles(*parts)):
                raise UndefinedError(f"{term} runs into a pole")
            return make(term.op, *parts)
        if term.op not in ("+", "*", "/", "**", "sqrt", "radical", "exp", "log", "atan"):
            raise UndecidedError(f"no method here joins {term} with exp, log, atan or pi")
        op, args = term.op, list(map(self.value, term.args))
        if op == "**" and isinstance(args[1], Expr):
            if not self.compare(">", args[0], 0):
                raise UndecidedError(f"the base of {term} may not be positive")
            return make("exp", args[1] * make("log", args[0]))
        if op == "**" and not isinstance(term.args[1], int):
            return self.value(make(op, *args))
        if op == "/" or (op == "**" and isinstance(args[1], int) and args[1] < 0):
            if not self.compare("!=", args[op == "/"], 0):
                raise UndefinedError("division by zero")
        elif op in ("sqrt", "radical", "log") and not self.compare(">", args[0], 0):
            if not self.compare("==", args[0], 0):
                raise UndefinedError(f"{term} has no value")
            args[0] = 0
        return make(op, *args)
