"""What the package promises of its own shape."""

import ast
from pathlib import Path

import networkx

PACKAGE = Path(__file__).resolve().parents[1] / "exactgame"
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported(node):
    """The modules that are named, apart from those that only the type checker imports."""
    if isinstance(node, ast.ImportFrom):
        for name in (f"{node.module}.{alias.name}" for alias in node.names):
            yield name if name in MODULES else node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def test_no_modules_import_each_other_in_a_circle():
    graph = networkx.DiGraph(
        (name, other)
        for name, path in MODULES.items()
        for other in imported(ast.parse(path.read_bytes()))
        if other in MODULES and other not in (name, "exactgame")
    )
    assert [part for part in networkx.strongly_connected_components(graph) if len(part) > 1] == []
