"""The results of `show` and `list`."""

from dataclasses import dataclass

from exactgame.answers.base import Result
from exactgame.catalog import index
from exactgame.formats.fields import Json
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.display import game_heading
from exactgame.kinds.registry import kind_of
from exactgame.loading.saving import matrix_grid
from exactgame.loading.tables import game_keys, whole_table
from exactgame.report.document import Document, Heading, Table


@dataclass(frozen=True, eq=False, repr=False)
class Shown(Result):
    """A game as it was read."""

    _type = "game"
    _opening = 2
    game: Game

    def _document(self) -> Document:
        return [*game_heading(self.game), *kind_of(self.game).describe(self.game)]

    def _data(self) -> dict[str, Json]:
        return game_keys(self.game) | {"game": whole_table(self.game)}

    def _sheet(self) -> Table | None:
        return matrix_grid(self.game) if isinstance(self.game, MatrixGame) else None


class Catalog(Result):
    """The names that `solve` and `verify` take in place of a file."""

    _type = "catalog"

    def _data(self) -> dict[str, Json]:
        games = {name: index.entry("games", name)["game"] for name in index.names("games")}
        audits = {name: index.entry("audits", name) for name in index.names("audits")}
        return {
            "games": [
                {
                    "name": name,
                    "description": table["description"].text(),
                    "defaults": {
                        key: str(value.data)
                        for key, value in table.get("defaults", {}).entries().items()
                    },
                }
                for name, table in games.items()
            ],
            "audits": [
                {"name": name, "title": root["title"].text()} for name, root in audits.items()
            ],
        }

    def _document(self) -> Document:
        data = self._data()
        games = [(game["name"], game["description"] + _defaults(game)) for game in data["games"]]
        audits = [(audit["name"], audit["title"]) for audit in data["audits"]]
        return [
            *(Heading("Games, for exactgame solve NAME"), Table((), games)),
            *(Heading("Audits, for exactgame verify NAME"), Table((), audits)),
        ]


def _defaults(game: Json) -> str:
    listed = ", ".join(f"{name}={value}" for name, value in game["defaults"].items())
    return f" [{listed}]" if listed else ""
