"""Games and claims as dictionaries."""

import json
from pathlib import Path

import exactgame as eg


def matrix(rows, columns, payoff, **keys):
    return {"kind": "matrix", "rows": rows, "columns": columns, "payoff": payoff, **keys}


def load(table, **parameters):
    Path("game.json").write_text(json.dumps({"game": table}))
    return eg.load("game.json", **parameters)


def verdict(table, **claim):
    return eg.verify({"game": table, "claim": [claim]}).verdict
