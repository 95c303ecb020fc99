"""Imports run one way: labs and exercises → plots → models → numerics → maths → estimator."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import lincls_core

ROOT = Path(lincls_core.__file__).parent
MAY_IMPORT = {
    "language": set(),  # which all may import
    "estimator": {"estimator"},
    "maths": {"estimator", "maths"},
    "numerics": {"estimator", "maths", "numerics"},
    "models": {"estimator", "maths", "numerics", "models"},
}
MUST_NOT_IMPORT = {
    "datasets": {"plots", "labs", "exercises"},
    "plots": {"labs", "exercises"},
}


def imports(layer):
    """(file, dotted name) for every import in a subpackage, those inside functions included."""
    paths = sorted((ROOT / layer).rglob("*.py"))
    assert paths
    for path in paths:
        package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path, f"{module}.{alias.name}") for alias in node.names)


def own_imports(layer):
    found = [(file, name.split(".")) for file, name in imports(layer)]
    return {(file, "".join(parts[1:2])) for file, parts in found if parts[0] == "lincls_core"}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_the_algorithms_import_only_what_lies_beneath_them(layer):
    assert {
        pair for pair in own_imports(layer) if pair[1] not in {"language", *MAY_IMPORT[layer]}
    } == set()


@pytest.mark.parametrize("layer", MUST_NOT_IMPORT)
def test_data_and_plots_know_nothing_of_their_users(layer):
    assert {pair for pair in own_imports(layer) if pair[1] in MUST_NOT_IMPORT[layer]} == set()


def test_the_formulas_take_nothing_from_the_estimator_but_checks_of_labels():
    used = {name.split(".")[2] for _, name in imports("maths") if ".estimator." in name}
    assert used == {"labels", "predictions"}


def test_no_modules_import_each_other_in_a_circle():
    def module(path):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        return ".".join(parts).removesuffix(".__init__")

    graph = {module(path): set() for path in ROOT.rglob("*.py")}
    for path, name in imports(""):
        graph[module(path)].add(name if name in graph else name.rpartition(".")[0])
    TopologicalSorter(graph).prepare()  # its error names the circle


def test_importing_the_package_loads_only_numpy():
    script = (
        "import sys; before = set(sys.modules); import lincls_core;"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - before};"
        "print(*sorted(loaded - set(sys.stdlib_module_names)))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT.parent, capture_output=True, text=True, check=True
    )
    assert run.stdout.split() == ["lincls_core", "numpy"]
