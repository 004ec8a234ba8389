"""What every result can do: print itself, in each format."""

from abc import ABC, abstractmethod
from typing import ClassVar

from exactgame.formats.fields import Json
from exactgame.formats.json_text import json_text
from exactgame.report.document import Document, Table
from exactgame.report.render import render
from exactgame.running import unlimited
from exactgame.version import FORMAT, VERSION


class Result(ABC):
    """Something that a command prints. Two results are equal if their JSON forms are.

    Subclasses are frozen dataclasses with `eq=False, repr=False`.
    """

    _type: ClassVar[str]
    """What the JSON form says that it is."""

    @abstractmethod
    def _document(self) -> Document:
        """The result for people."""

    @abstractmethod
    def _data(self) -> dict[str, Json]:
        """The keys of the JSON form, apart from `format`, `type` and `version`."""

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
        with unlimited():
            if format == "json":
                head = {"format": FORMAT, "type": self._type, "version": VERSION}
                return json_text(head | self._data())
            sheet = self._sheet() if format == "csv" else None
            return render(self._document() if sheet is None else [sheet], format)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.render("json") == other.render("json")

    def __hash__(self) -> int:
        return hash(self.render("json"))

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("html")
