"""Terms as text in Python's spelling, which the parser reads back."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from exactgame.exact.numbers import number_text

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from exactgame.exact.terms import Expr, Term

_COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")

_LONG, _SHORT = 8, 10**600

CHOICE, OR, AND, NOT, COMPARE, SUM, PRODUCT, POWER, ATOM = range(9)

_LEVELS = {
    **dict.fromkeys(_COMPARISONS, COMPARE),
    **dict.fromkeys(("*", "/", "//", "%"), PRODUCT),
    **{"if": CHOICE, "or": OR, "and": AND, "not": NOT, "+": SUM, "**": POWER},
    "radical": POWER,
}


_REDUCTIONS = {"total": "sum", "prod": "prod", "least": "min", "greatest": "max"}


def _is_tree(term: object) -> TypeIs[Expr]:
    """`terms` imports this module, so that an `Expr` can print itself."""
    return hasattr(term, "op")


def rounded_up(term: Term) -> Expr | None:
    """The quotient a/b, if the term is `-(-a // b)`."""
    if _is_tree(term) and term.op == "*" and len(term.args) == 2 and term.args[0] == -1:
        inner = term.args[1]
        if _is_tree(inner) and inner.op == "//":
            top, bottom = inner.args
            if is_negative(top):
                return type(term)("/", (negated(top), bottom))
    return None


def precedence(term: Term) -> int:
    """How tightly the term's outermost operation binds."""
    if _is_tree(term):
        return ATOM if rounded_up(term) else _LEVELS.get(term.op, ATOM)
    return ATOM if term >= 0 and term.denominator == 1 else PRODUCT


def is_negative(term: Term) -> bool:
    """Whether the term is written with a minus sign in front, which `negated` takes off."""
    if _is_tree(term):
        return term.op in ("*", "/") and is_negative(term.args[0]) and not rounded_up(term)
    return term < 0


def negated(term: Term) -> Term:
    """Minus a term for which `is_negative` holds, written without a sign in front."""
    if _is_tree(term):
        first, *rest = negated(term.args[0]), *term.args[1:]
        kept = rest if term.op == "*" and first == 1 else [first, *rest]
        return kept[0] if len(kept) == 1 else type(term)(term.op, tuple(kept))
    return -term


def chains(conjunction: Expr) -> list[list[Term]]:
    """Group the parts of an `and`, so that `0 < a and a < b` can be written `0 < a < b`."""
    groups: list[list[Term]] = []
    for part in conjunction.args:
        last = groups[-1][-1] if groups else None
        if (
            _is_tree(last)
            and _is_tree(part)
            and {last.op, part.op} <= {"<", "<="}
            and last.args[1] == part.args[0]
            and _is_tree(part.args[0])
        ):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def term_text(term: Term) -> str:
    """The term in Python's spelling."""
    if isinstance(term, bool):
        return str(term)
    if not _is_tree(term):
        return number_text(term)
    op, args = term.op, term.args
    match op:
        case "name":
            return term.name
        case "+":
            return _long_sum_text(term) if len(args) > _LONG else _sum_text(term)
        case "*":
            return f"ceil({term_text(up)})" if (up := rounded_up(term)) else _product_text(args)
        case "/" | "//" | "%":
            sign = op if op == "/" else f" {op} "
            return _operand(args[0], PRODUCT) + sign + _operand(args[1], POWER)
        case "**" | "radical":
            return f"{_operand(args[0], ATOM)}**{_operand(args[1], ATOM)}"
        case "and":
            return " and ".join(map(_chain_text, chains(term)))
        case "or":
            return " or ".join(_operand(arg, NOT) for arg in args)
        case "not":
            return f"not {_operand(args[0], COMPARE)}"
        case "if":
            return f"{_operand(args[1], OR)} if {_operand(args[0], OR)} else {term_text(args[2])}"
        case "sum":
            ends = f"range({term_text(args[2])}, {term_text(args[3] + 1)})"
            return f"sum({term_text(args[0])} for {term_text(args[1])} in {ends})"
    if op in _COMPARISONS:
        return f"{_operand(args[0], SUM)} {op} {_operand(args[1], SUM)}"
    return _call_text(term)


def _call_text(term: Expr) -> str:
    """A function, or an operation on lists."""
    op, args = term.op, term.args
    match op:
        case "list":
            return f"({', '.join(map(term_text, args))}{',' * (len(args) == 1)})"
        case "set":
            return f"{{{', '.join(map(term_text, args))}}}"
        case "table":
            entries = zip(map(term_text, args[::2]), map(term_text, args[1::2]), strict=True)
            return f"{{{', '.join(map(': '.join, entries))}}}"
        case "text":
            return f'"{term.name}"' if "'" in term.name else f"'{term.name}'"
        case "inf":
            return f"{term.name}inf"
        case "item":
            return f"{_operand(args[0], ATOM)}[{term_text(args[1])}]"
        case "range":
            return f"({set_text(term)})"
        case "count":
            return f"count({set_text(args[0])}, {term_text(args[1])})"
        case "guarded":
            entries = zip(map(term_text, args[1::2]), map(term_text, args[::2]), strict=True)
            return f"[_[1] for _ in [{', '.join(f'({a}, {b})' for a, b in entries)}] if _[2]]"
        case "for":
            return f"[{_loop_text(term)}]"
        case "total" | "prod" | "least" | "greatest":
            return f"{_REDUCTIONS[op]}({_loop_text(args[0])})"
        case "subsets" | "permutations":
            return f"{op}({', '.join(map(set_text, args))})"
    listed = ", ".join(map(term_text, args))
    return {"pi": op, "formula": f"{listed}, t"}.get(op, f"{op}({listed})")


def _sum_text(term: Expr) -> str:
    return _operand(term.args[0], SUM) + "".join(map(_addend, term.args[1:]))


_long_sum_text = lru_cache(maxsize=64)(_sum_text)
"""A strategy's weights repeat their denominator."""


@lru_cache(maxsize=1 << 10)
def _power_text(term: Expr) -> str:
    return _operand(term, POWER)


def set_text(term: Term) -> str:
    """What stands after `in`."""
    if _is_tree(term) and term.op == "range":
        return "..".join(_operand(end, SUM) for end in term.args)
    return _operand(term, SUM)


def _loop_text(term: Term) -> str:
    """A list, without its brackets if it is written with `for`."""
    clauses = ""
    while _is_tree(term) and term.op == "for":
        term, index, over = term.args
        clauses += f" for {term_text(index)} in {set_text(over)}"
    if not clauses:
        return term_text(term)
    match term.args if _is_tree(term) and term.op in ("list", "guarded") else None:
        case (item,):
            return term_text(item) + clauses
        case (guard, item) if _is_tree(term) and term.op == "guarded":
            return f"{term_text(item)}{clauses} if {term_text(guard)}"
    return f"_{clauses} for _ in {set_text(term)}"


def _operand(term: Term, least: int) -> str:
    return term_text(term) if precedence(term) >= least else f"({term_text(term)})"


def _addend(term: Term) -> str:
    if _is_tree(term) and term.op == "*" and len(term.args) == 2 and term.depth <= 3:
        number, power = term.args  # The usual term of a long polynomial.
        if type(number) is int and 1 < abs(number) < _SHORT and _is_tree(power):
            return f" {'+-'[number < 0]} {abs(number)}*{_power_text(power)}"
    if is_negative(term):
        return f" - {_operand(negated(term), PRODUCT)}"
    return f" + {_operand(term, PRODUCT)}"


def _product_text(factors: tuple[Term, ...]) -> str:
    first = factors[0]
    constant, rest = (1, factors) if _is_tree(first) else (first, factors[1:])
    parts = [_operand(factor, POWER) for factor in rest]
    if abs(constant.numerator) != 1:
        parts.insert(0, number_text(abs(constant.numerator)))
    bottom = "" if constant.denominator == 1 else f"/{number_text(constant.denominator)}"
    return "-" * (constant < 0) + "*".join(parts) + bottom


def _chain_text(links: list[Term]) -> str:
    more = [link for link in links[1:] if _is_tree(link)]
    return _operand(links[0], NOT) + "".join(f" {e.op} {_operand(e.args[1], SUM)}" for e in more)
