"""Replace `abs`, `min`, `max`, `sign`, `if`, `//` and `%` by the branch that a point takes."""

from exactgame.errors import UndecidedError
from exactgame.exact.points import Point, complement, holds_at, negation, real_at, value_at
from exactgame.exact.terms import COMPARISONS, Expr, Term, all_of, make, subterms

_BRANCHING = ("abs", "min", "max", "sign", "if", "//", "%")


def has_branches(term: Term) -> bool:
    """Whether the term has a branch. Raises `UndecidedError` if it is not algebraic."""
    found = False
    for part in subterms(term):
        if part.op == "sum" or (part.op == "**" and isinstance(part.args[1], Expr)):
            raise UndecidedError(f"{part} is not an algebraic function of real parameters")
        found |= part.op in _BRANCHING
    return found


class Branches:
    """The branches taken at a point. What `resolved` gives is right wherever `condition` holds."""

    def __init__(self, point: Point) -> None:
        self._point = point
        self._conditions: list[Term] = []

    @property
    def condition(self) -> Term:
        return all_of(*self._conditions)

    def resolved(self, term: Term) -> Term:
        """The term without branches. It must have a value at the point."""
        if not isinstance(term, Expr) or term.op in ("name", "root"):
            return term
        if term.op == "if":
            test, then, otherwise = term.args
            taken = holds_at(test, self._point)
            self.require(test if taken else complement(test))
            return self.resolved(then if taken else otherwise)
        args = [self.resolved(arg) for arg in term.args]
        match term.op:
            case "abs":
                return self._extreme("max", [args[0], -args[0]])
            case "min" | "max":
                return self._extreme(term.op, args)
            case "sign":
                sign = value_at(make("sign", *args), self._point)
                self._conditions.append(make({-1: "<", 0: "==", 1: ">"}[sign], args[0], 0))  # type: ignore[index]
                return sign
            case "//" | "%":
                whole, ratio = value_at(make("//", *args), self._point), make("/", *args)
                self._conditions += [make(">=", ratio, whole), make("<", ratio, whole + 1)]
                return whole if term.op == "//" else args[0] - whole * args[1]
        return make(term.op, *args)

    def require(self, condition: Term) -> None:
        """Keep to points at which this condition, which holds at the point, holds too."""
        if not isinstance(condition, Expr) or not has_branches(condition):
            self._conditions.append(condition)
        elif condition.op in COMPARISONS:
            self._conditions.append(self.resolved(condition))
        elif condition.op == "and":
            for part in condition.args:
                self.require(part)
        elif condition.op == "or":
            self.require(next(part for part in condition.args if holds_at(part, self._point)))
        else:
            self.require(negation(condition.args[0]))

    def _extreme(self, op: str, args: list[Term]) -> Term:
        pick, bound = (max, ">=") if op == "max" else (min, "<=")
        best = pick(args, key=lambda arg: real_at(arg, self._point))
        self._conditions += [make(bound, best, arg) for arg in args if arg is not best]
        return best
