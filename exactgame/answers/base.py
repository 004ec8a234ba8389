"""What every result can do: print itself, in each format."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction

from exactgame.exact.printing import term_text
from exactgame.formats.fields import Json
from exactgame.formats.json_text import json_text
from exactgame.games.base import Game
from exactgame.kinds.display import game_heading
from exactgame.loading.tables import FORMAT, game_table
from exactgame.report.document import Document, Table
from exactgame.report.render import render


@dataclass(frozen=True, slots=True)
class Options:
    """How `solve` was asked to work."""

    extreme: bool = False
    """List every extreme optimal strategy."""
    floats: bool = True
    """Let floating point suggest where the exact solver starts."""
    tolerance: Fraction | None = None
    """How far apart proved bounds may be, where no exact value is found."""


class Result(ABC):
    """Something that a command prints. Subclasses are frozen dataclasses with `repr=False`."""

    @abstractmethod
    def _document(self) -> Document:
        """The result for people."""

    @abstractmethod
    def _data(self) -> dict[str, Json]:
        """The keys of the JSON form, apart from `format`."""

    def _sheet(self) -> Table | None:
        """The CSV form, where one table says it better than the document's blocks do."""
        return None

    def _saved(self) -> None:  # noqa: B027
        """Called once the result is safely in its output file."""

    @property
    def exit_code(self) -> int:
        """0 if solved or proved, 1 if a claim is refuted, and 3 if something is undecided."""
        return 0

    def render(self, format: str = "text") -> str:
        """The result as `text`, `json`, `latex`, `markdown`, `csv` or `html`."""
        if format == "json":
            return json_text({"format": FORMAT, **self._data()})
        sheet = self._sheet() if format == "csv" else None
        return render(self._document() if sheet is None else [sheet], format)

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("html")


@dataclass(frozen=True, repr=False)
class Answer(Result):
    """A result about one game, which it names at the top and holds in its JSON."""

    game: Game

    @abstractmethod
    def _body(self) -> Document:
        """The document, below the game's heading."""

    @abstractmethod
    def _keys(self) -> dict[str, Json]:
        """The keys of the JSON form, apart from `format` and `game`."""

    def _document(self) -> Document:
        return [*game_heading(self.game), *self._body()]

    def _data(self) -> dict[str, Json]:
        settings = {name: term_text(value) for name, value in self.game.origin.settings.items()}
        parameters = {"parameters": settings} if settings else {}
        return {"game": game_table(self.game), **parameters, **self._keys()}
