"""What all games share: parameters, their domain, and where the game came from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Generic, Self, TypeVar

from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import CONSTANTS, Expr, Term, all_of, free_names, restricted, substitute

if TYPE_CHECKING:
    from exactgame.games.constrained import ConstrainedGame
    from exactgame.games.matrix import MatrixGame

PLAYERS = (0, 1)

S = TypeVar("S")


@dataclass(frozen=True, slots=True)
class Origin:
    """Enough to load a game again, and to read claims about it in its own names."""

    name: str = ""
    """The catalog name, if it is a catalog game."""
    file: str = ""
    digest: str = ""
    rationalize: bool = False
    sheet: str = ""
    encoding: str = ""
    settings: Mapping[str, Term] = field(default_factory=dict)
    """The parameters that were given values, by the user or by default."""
    let: Mapping[str, Term] = field(default_factory=dict)
    """The game's named subexpressions, before the settings are put in."""
    symbols: Mapping[str, object] = field(default_factory=dict)
    """The caller's own sympy symbols, by name, in which results are given back."""
    template: Game | None = None
    """The game before the settings were put in, unless the catalog's rules built it."""
    indices: tuple[Sequence[Mapping[str, Term]], ...] = ()
    """For a matrix written out from a formula, the indices of each row and of each column."""
    formula: Game | None = None
    """For such a matrix, the game that has the formula."""
    choices: tuple[Sequence[Hashable], ...] = ()
    """For a matrix made from a function, the caller's own rows and columns."""

    @property
    def constants(self) -> dict[str, Term]:
        """Those of `pi` and `e` that the game declares to be the numbers."""
        return dict(CONSTANTS.items() & self.let.items())


@dataclass(frozen=True, kw_only=True, repr=False)
class Game(ABC):
    """A two-person zero-sum game, whose data may be formulas in free parameters."""

    kind: ClassVar[str]
    """What the registries of checkers and of kinds know this class by."""
    _display: ClassVar[Callable[[Game, str], str] | None] = None
    """Prints a game in a format. The public interface sets it, since a game knows of no report."""

    title: str = ""
    where: Term = True
    """The condition that the free parameters satisfy."""
    origin: Origin = field(default=Origin(), compare=False)

    def __post_init__(self) -> None:
        refuse_bound_names(self.where, self.variables)

    def __getstate__(self) -> dict[str, object]:
        """Only the fields are pickled. What was worked out from them may hold FLINT's objects."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @abstractmethod
    def terms(self) -> Iterable[Term]:
        """Every term of the game, apart from `where`. Plain numbers may be left out."""

    @abstractmethod
    def map_terms(self, change: Callable[[Term], Term]) -> Game:
        """The same game with `change` applied to each of `terms`."""

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many numbers it takes to write the game out."""

    @property
    def variables(self) -> frozenset[str]:
        """Names that the game itself binds, such as indices, and that are no parameters."""
        return frozenset()

    @property
    def integers(self) -> frozenset[str]:
        """The free parameters that set the game's size, and so are integers."""
        return frozenset()

    def requirement(self) -> Term:
        """What the parameters must satisfy for this to be a game, such as chances being >= 0."""
        return True

    def check_built(self) -> None:
        """Refuse work that needs the whole game, if only its rules are held."""
        return

    @cached_property
    def formulas(self) -> tuple[Expr, ...]:
        return tuple(term for term in self.terms() if isinstance(term, Expr))

    @property
    def parameters(self) -> frozenset[str]:
        """The names that are still free."""
        return free_names(self.where, *self.formulas) - self.variables

    @property
    def is_numeric(self) -> bool:
        """Whether every term is a rational number."""
        return not self.formulas and self.where is True

    def substitute(self, values: Mapping[str, Term]) -> Game:
        """The game with some of its parameters fixed, or replaced by formulas."""
        used = {name: values[name] for name in sorted(self.parameters & values.keys())}
        if not used:
            return self
        for name, value in used.items():
            if clash := free_names(value) & self.variables:
                raise InputError(f"{name} cannot be set to {value}: the game uses {min(clash)}")
            if name in self.integers and not isinstance(value, Expr) and value.denominator != 1:
                raise InputError(f"{name} must be a whole number, not {term_text(value)}")
        where = restricted(self.where, used)
        if where is False:
            raise InputError(f"{point_text(used)} is outside the game's domain, {self.where}")
        changed = self.map_terms(lambda term: substitute(term, used))
        earlier = {name: substitute(term, used) for name, term in self.origin.settings.items()}
        template = self.origin.template if self.origin.settings else self
        origin = replace(self.origin, settings=used | earlier, template=template)
        return replace(changed, where=where, origin=origin)

    def restrict(self, condition: Term) -> Self:
        """The game on the part of its domain where the condition holds too."""
        return self if condition is True else replace(self, where=all_of(self.where, condition))

    def normal_form(self, *, reduced: bool = False) -> MatrixGame | None:
        """The matrix of the pure strategies, if this kind of game has one."""
        return None

    def __repr__(self) -> str:
        return Game._display(self, "text") if Game._display else object.__repr__(self)

    def _repr_html_(self) -> str | None:
        return Game._display(self, "html") if Game._display else None


@dataclass(frozen=True, kw_only=True, repr=False)
class FiniteGame(Game, Generic[S]):
    """A game that reduces to a constrained game, and whose strategies have the type `S`.

    The three methods work on formulas as well as on numbers, once `integers` is empty.
    """

    @abstractmethod
    def constrained(self) -> ConstrainedGame:
        """The equivalent game `max min x'Ay` over two polytopes."""

    @abstractmethod
    def strategy_of(self, player: int, vector: Sequence[Term]) -> S:
        """A point of the player's polytope, in this game's own terms."""

    @abstractmethod
    def vector_of(self, player: int, strategy: S) -> tuple[Term, ...]:
        """The point of the player's polytope that a strategy stands for."""


def point_text(values: Mapping[str, Term]) -> str:
    """Parameter values as `a = 1, b = 1/2`."""
    return ", ".join(f"{name} = {term_text(value)}" for name, value in values.items())


def refuse_bound_names(where: Term, variables: frozenset[str]) -> None:
    """A condition on an index, or on a player's variable, is no condition on the parameters."""
    if bound := free_names(where) & variables:
        raise InputError(
            f"'where' is for parameters, but uses {min(bound)}, which a player picks; "
            "put that condition in the filter of a range, or in the game's constraints"
        )
