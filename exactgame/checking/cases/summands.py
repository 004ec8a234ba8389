"""Summands that are better summed by their shape than by cutting the range at each test."""

from collections.abc import Iterator

from exactgame.checking.cases.algebra import normal
from exactgame.exact.branches import is_leaf
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    free_names,
    is_total,
    make,
    parts_of,
    substitute_branch,
    symbol,
)


def progression(body: Term, name: str) -> tuple[Term, Term, Term, Term] | None:
    """For `t if (k + s) % m == r and c else 0`, with a formula m: `t if c else 0`, s, m and r."""
    match body:
        case Expr("if", (test, then, 0)):
            for part in (parts := parts_of(test, "and")):
                match part:
                    case Expr("==", (Expr("%", (top, Expr() as modulus)), residue)):
                        shift = substitute_branch(top, {name: 0})
                        is_shift = is_total(top) and normal(top - shift - symbol(name)) == 0
                        if is_shift and name not in free_names(modulus, residue):
                            rest = all_of(*(each for each in parts if each != part))
                            return make("if", rest, then, 0), shift, modulus, residue
    return None


def singled_out(body: Term, name: str) -> Expr | None:
    """A test `k == j` in a summand with a sequence, whose sum is better not cut in two."""
    parts = list(_open_parts(body))
    if any(part.op == "item" for part in parts):
        for part in parts:
            if part.op == "==" and symbol(name) in part.args and len(part.names) > 1:
                other = part.args[part.args[0] == symbol(name)]
                if isinstance(other, Expr) and other.op == "name":
                    return part
    return None


def _open_parts(term: Term) -> Iterator[Expr]:
    if isinstance(term, Expr):
        yield term
        for arg in () if is_leaf(term) else term.args:
            yield from _open_parts(arg)


def assuming(term: Term, test: Expr, truth: bool) -> Term:
    """The term with the test replaced by a truth, outside any sum."""
    if term == test:
        return truth
    if not isinstance(term, Expr) or is_leaf(term):
        return term
    return make(term.op, *(assuming(arg, test, truth) for arg in term.args))
