"""Letters for the zeros of formulas, which are too long to be repeated within a formula."""

from collections.abc import Iterable

from exactgame.exact.branches import is_leaf
from exactgame.exact.terms import Expr, Term, free_names, subterms, symbol
from exactgame.report.document import Line


class Letters:
    def __init__(self, terms: Iterable[Term], taken: frozenset[str] = frozenset()) -> None:
        listed = list(terms)
        parts = (part for term in listed for part in subterms(term, closed=False))
        zeros = dict.fromkeys(part for part in parts if part.op == "root" and len(part.args) == 3)
        free = (symbol(name) for name in "rsuvw" if name not in taken | free_names(*listed))
        self._letters: dict[Term, Term] = dict(zip(zeros, free, strict=False))

    def short(self, term: Term) -> Term:
        if not isinstance(term, Expr) or is_leaf(term):
            return self._letters.get(term, term)
        return Expr(term.op, tuple(map(self.short, term.args)))

    def legend(self) -> Line:
        """A clause that says what the letters stand for."""
        return tuple((", where ", letter, " = ", zero) for zero, letter in self._letters.items())
